package dev.dataflow.runner.source.file;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.runner.volume.DataPaths;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Takes a glob apart into patterns for single names, so that only the folders that can match are listed. */
final class Glob {
    static final String ANY_FOLDERS = "**";

    private static final Pattern INNERMOST_CHOICE = Pattern.compile("\\{([^{}]*)}");
    private static final int MAX_ALTERNATIVES = 10_000;

    private Glob() {}

    /** Every way to choose among the braces, each as one pattern for each level of folders. */
    static List<List<String>> alternatives(String glob) {
        List<List<String>> found = new ArrayList<>();
        expand(glob, found);
        return found;
    }

    private static void expand(String glob, List<List<String>> found) {
        Matcher choice = INNERMOST_CHOICE.matcher(glob);
        if (choice.find()) {
            for (String option : choice.group(1).split(",", -1)) {
                expand(glob.substring(0, choice.start()) + option + glob.substring(choice.end()), found);
            }
        } else if (found.size() < MAX_ALTERNATIVES) {
            // "**.csv" is short for "**/*.csv".
            String levels = glob.replaceAll("(^|/)\\*\\*(?=[^/*])", "$1**/*");
            found.add(Pattern.compile("/")
                    .splitAsStream(levels)
                    .filter(level -> !level.isEmpty())
                    .toList());
        } else {
            throw new DataflowException(
                    FailureCode.INVALID_JOB, "the path's braces give over " + MAX_ALTERNATIVES + " choices; use *");
        }
    }

    /** Whether patterns match a file, given as the names of its folders and its own, or a folder that it is read with. */
    static boolean matches(List<String> patterns, List<String> names) {
        if (patterns.isEmpty() || names.isEmpty()) {
            return patterns.isEmpty() && names.stream().noneMatch(DataPaths::isHidden);
        }
        String pattern = patterns.get(0);
        String name = names.get(0);
        List<String> rest = patterns.subList(1, patterns.size());
        List<String> below = names.subList(1, names.size());
        return pattern.equals(ANY_FOLDERS)
                ? matches(rest, names) || (!DataPaths.isHidden(name) && matches(patterns, below))
                : (pattern.equals(name) || matcher(pattern).test(name)) && matches(rest, below);
    }

    /** A hidden name matches only a pattern that spells out its first character. */
    static Predicate<String> matcher(String pattern) {
        try {
            var matcher = FileSystems.getDefault().getPathMatcher("glob:" + pattern);
            return name -> (!DataPaths.isHidden(name) || DataPaths.isHidden(pattern)) && matcher.matches(Path.of(name));
        } catch (PatternSyntaxException e) {
            // No glob, so it can only be a name, and the caller has looked for that.
            return name -> false;
        }
    }
}
