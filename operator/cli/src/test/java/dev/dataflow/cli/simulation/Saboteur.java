package dev.dataflow.cli.simulation;

import dev.dataflow.runner.volume.Volume;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Carries out, for one process, the sabotages that lie in what the volume does. */
final class Saboteur {
    private static final String EPOCH = "epoch-";

    private final Sabotage sabotage;
    private final Map<Path, List<String>> listings;
    private final Set<Path> committed = new HashSet<>();
    private Path epoch;

    /** Takes the listings that the process's node remembers. */
    Saboteur(Sabotage sabotage, Map<Path, List<String>> listings) {
        this.sabotage = sabotage;
        this.listings = listings;
    }

    void beforeRename(Path to) {
        if (sabotage == Sabotage.LAST_ATTEMPT_WINS && to.toString().matches(".*/(stage-.*|program|decision-.*)")) {
            new Volume().removeTree(to);
        }
    }

    void renamed(Path from, Path to) {
        listings.remove(to.getParent());
        if (from.getFileName().toString().startsWith("attempt-")) {
            committed.add(to);
            epoch = to.getFileName().toString().startsWith(EPOCH) ? to : epoch;
        }
    }

    void beforeChange(Path path, boolean creates) throws IOException {
        listings.keySet().removeIf(folder -> folder.startsWith(path.getParent()));
        if (creates && sabotage == Sabotage.NO_FENCE && epoch != null && path.startsWith(epoch)) {
            Files.createDirectories(path.getParent());
        }
        if (creates
                && sabotage == Sabotage.RESTART_KEEPS_GENERATION
                && path.toString().endsWith(".own")) {
            new Volume().removeTree(path);
        }
    }

    List<String> listed(Path folder, List<String> names) {
        return switch (sabotage) {
            case ABSENCE_IS_BELIEVED -> listings.computeIfAbsent(folder, first -> names);
            case NO_FENCE ->
                epoch != null && folder.equals(epoch.getParent())
                        ? names.stream().filter(this::isNoLater).toList()
                        : names;
            case NO_REPLAY ->
                folder.getFileName().toString().startsWith("checkpoint-") && !committed.contains(folder)
                        ? Stream.concat(names.stream(), Stream.of("published"))
                                .distinct()
                                .toList()
                        : names;
            default -> names;
        };
    }

    private boolean isNoLater(String name) {
        return !name.startsWith(EPOCH)
                || number(name) <= number(epoch.getFileName().toString());
    }

    private static int number(String epoch) {
        return Integer.parseInt(epoch.substring(EPOCH.length()));
    }
}
