package dev.dataflow.cli;

import java.util.HexFormat;
import java.util.regex.Pattern;

/** Text for a terminal. */
final class Terminal {
    private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

    private Terminal() {}

    /** Whether stderr is one. Java cannot tell, so the launcher says. */
    static boolean isOnStderr() {
        return Boolean.getBoolean("dataflow.terminal");
    }

    /** Spells out control characters, so that data cannot steer the terminal or break a line. */
    static String printable(String text) {
        return CONTROL.matcher(text).replaceAll(control -> switch (control.group()) {
            case "\n" -> "\\\\n";
            case "\t" -> "\\\\t";
            case "\r" -> "\\\\r";
            default ->
                "\\\\x" + HexFormat.of().toHexDigits((byte) control.group().charAt(0));
        });
    }
}
