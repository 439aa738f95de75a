package dev.dataflow.runner.source.type;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Matches the columns of several files by name. DuckDB tells no letter case apart, so {@code ID} in one file is {@code
 * id} in another. Where one file has both, or one name twice, each keeps its values, and the later gets a suffix.
 */
public final class Names {
    private final Set<String> clashing = new HashSet<>();
    private final Set<String> written = new HashSet<>();
    private final Set<String> given = new HashSet<>();
    private final Map<Identity, String> columns = new HashMap<>();

    private record Identity(String name, int occurrence) {}

    /** Takes every header that will be resolved. */
    public Names(Collection<List<String>> headers) {
        for (List<String> header : headers) {
            Set<String> seen = new HashSet<>();
            header.stream().map(Names::fold).filter(name -> !seen.add(name)).forEach(clashing::add);
            written.addAll(seen);
        }
    }

    /** The column that each name of a header goes to. */
    public List<String> resolve(List<String> header) {
        Map<String, Integer> occurrences = new HashMap<>();
        List<String> resolved = new ArrayList<>();
        for (String name : header) {
            String key = clashing.contains(fold(name)) ? name : fold(name);
            Identity identity = new Identity(key, occurrences.merge(key, 1, Integer::sum));
            resolved.add(columns.computeIfAbsent(identity, unused -> unique(name.replace('\0', '_'))));
        }
        return resolved;
    }

    private String unique(String name) {
        if (!name.isEmpty() && given.add(fold(name))) {
            return name;
        }
        for (int suffix = 1; ; suffix++) {
            String candidate = name + "_" + suffix;
            if (!written.contains(fold(candidate)) && given.add(fold(candidate))) {
                return candidate;
            }
        }
    }

    public static boolean same(String one, String other) {
        return one.length() == other.length() && fold(one).equals(fold(other));
    }

    /** Only ASCII letters have a case in DuckDB's names. */
    public static String fold(String name) {
        char[] letters = name.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            letters[i] = letters[i] < 128 ? Character.toLowerCase(letters[i]) : letters[i];
        }
        return new String(letters);
    }
}
