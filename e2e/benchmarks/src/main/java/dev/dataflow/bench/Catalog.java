package dev.dataflow.bench;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Reads the workloads and the derived inputs from their files.
 *
 * @param collection the folder of the workloads, within {@code folder}
 * @param peer the engine whose SQL a workload may have in a file of its own
 * @param edit what the command line changes in every job
 */
record Catalog(Path folder, String collection, EngineKind peer, UnaryOperator<JobTemplate> edit) {
    private static final YAMLMapper YAML = new YAMLMapper();

    record WorkloadFile(
            @JsonProperty(required = true) List<String> inputs,
            @JsonProperty(required = true) boolean sorted,
            @JsonSetter(nulls = Nulls.AS_EMPTY) List<String> partitionBy,
            @JsonSetter(nulls = Nulls.AS_EMPTY) List<String> groups) {}

    record InputFile(
            @JsonProperty(required = true) List<String> from,
            @JsonProperty(required = true) String query,
            @JsonProperty(required = true) String format,
            @JsonProperty(required = true) String options) {}

    /** The workloads with these names or in these groups; all of them if none is asked for. */
    List<Workload> select(List<String> wanted) throws IOException {
        List<String> all = names();
        Set<String> chosen = new LinkedHashSet<>(wanted.isEmpty() ? all : List.of());
        for (String word : wanted) {
            List<String> matches = new ArrayList<>();
            for (String name : all) {
                if (name.equals(word) || description(name).groups().contains(word)) {
                    matches.add(name);
                }
            }
            if (matches.isEmpty()) {
                throw new BenchException(
                        "No workload or group is named '" + word + "'. The workloads are " + String.join(", ", all));
            }
            chosen.addAll(matches);
        }
        List<Workload> workloads = new ArrayList<>();
        for (String name : chosen) {
            workloads.add(workload(name));
        }
        return workloads;
    }

    private List<String> names() throws IOException {
        // Shorter names first, so that q2 comes before q10.
        try (Stream<Path> folders = Files.list(folder.resolve(collection))) {
            return folders.filter(Files::isDirectory)
                    .map(path -> path.getFileName().toString())
                    .sorted(Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()))
                    .toList();
        }
    }

    Workload workload(String name) throws IOException {
        WorkloadFile description = description(name);
        JobTemplate job = JobTemplate.parse(Files.readString(file(name, "job.yaml")));
        String query = Files.readString(file(name, "query.sql"));
        Path peerQuery = file(name, peer + ".sql");
        return new Workload(
                name,
                inputs(description.inputs()),
                description.sorted(),
                description.partitionBy(),
                edit.apply(job),
                query,
                Files.exists(peerQuery) ? Files.readString(peerQuery) : query);
    }

    private List<Input> inputs(List<String> names) throws IOException {
        List<Input> inputs = new ArrayList<>();
        for (String name : names) {
            Optional<Input> table = TpchInput.named(name).or(() -> EventInput.named(name));
            inputs.add(table.isPresent() ? table.get() : derived(name));
        }
        return inputs;
    }

    private Input derived(String name) throws IOException {
        InputFile input = read(folder.resolve("inputs").resolve(name + ".yaml"), InputFile.class);
        return new DerivedInput(name, input.format(), inputs(input.from()), input.query(), input.options());
    }

    private WorkloadFile description(String name) {
        return read(file(name, "workload.yaml"), WorkloadFile.class);
    }

    private Path file(String workload, String name) {
        return folder.resolve(collection).resolve(workload).resolve(name);
    }

    private static <T> T read(Path file, Class<T> type) {
        try {
            return YAML.readValue(file.toFile(), type);
        } catch (IOException e) {
            throw new BenchException("Could not read " + file + ": " + e.getMessage(), e);
        }
    }
}
