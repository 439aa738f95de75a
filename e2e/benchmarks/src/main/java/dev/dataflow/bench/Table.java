package dev.dataflow.bench;

import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** A Markdown table with a name in the first column and figures in the others. */
final class Table {
    private final StringBuilder text = new StringBuilder();

    Table(String first, List<String> titles) {
        add(first, titles);
        add("---", Collections.nCopies(titles.size(), "---:"));
    }

    static String decimal(double value) {
        return String.format(Locale.ROOT, "%.2f", value);
    }

    void add(String first, List<String> cells) {
        text.append("| ")
                .append(first)
                .append(" | ")
                .append(String.join(" | ", cells))
                .append(" |\n");
    }

    String markdown() {
        return text.toString();
    }
}
