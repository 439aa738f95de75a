package dev.dataflow.core.check;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.function.Function;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** Suggests what a misspelt name was meant to be. */
public final class Nearest {
    private Nearest() {}

    /** The end of a message: the nearest of the known names, if one is near. */
    public static String hint(String written, Collection<String> known) {
        DamerauLevenshteinDistance edits = new DamerauLevenshteinDistance();
        Function<String, Integer> distance =
                name -> edits.apply(name.toLowerCase(Locale.ROOT), written.toLowerCase(Locale.ROOT));
        return known.stream()
                .filter(name -> distance.apply(name) <= Math.max(1, name.length() / 3))
                .min(Comparator.comparing(distance))
                .map(name -> "; did you mean " + name + "?")
                .orElse("");
    }
}
