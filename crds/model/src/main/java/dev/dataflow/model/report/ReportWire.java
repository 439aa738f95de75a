package dev.dataflow.model.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dataflow.model.Digest;
import dev.dataflow.model.Json;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.function.Supplier;

/**
 * A report on its way out of a pod. A short one is the container's termination message. A long one is printed to the
 * log in numbered lines, short enough never to be split or interleaved, and the message is {@code log <sha-256>}.
 *
 * @param lines to print before the message is written
 */
public record ReportWire(String message, List<String> lines) {
    /** The most that the operator reads of a report. */
    public static final int MAX_BYTES = 400_000;

    /** The lines at the end of a log that hold the longest report, and the longest failure, with room for a few others. */
    public static final int MAX_LINES = 160;

    public static final int MAX_FAILURE_LINES = 12;
    public static final int MAX_LINE_LENGTH = 4096;

    private static final String IN_LOG = "log ";
    private static final String LINE = "dataflow-report ";

    /** A pod's containers share 12 KiB of messages, so this leaves room for five sidecars. */
    private static final int MESSAGE_BYTES = 2000;

    private static final int LINE_BYTES = 2700;

    public static ReportWire of(Report report) {
        String json = Json.write(report);
        byte[] bytes = json.getBytes(UTF_8);
        if (bytes.length <= MESSAGE_BYTES) {
            return new ReportWire(json, List.of());
        }
        List<String> lines = new ArrayList<>();
        for (int start = 0; start < bytes.length; start += LINE_BYTES) {
            byte[] piece = Arrays.copyOfRange(bytes, start, Math.min(bytes.length, start + LINE_BYTES));
            lines.add(LINE + lines.size() + " " + Base64.getEncoder().encodeToString(piece));
        }
        return new ReportWire(IN_LOG + Digest.of(json), lines);
    }

    /**
     * Reads a report back.
     *
     * @param log fetches the container's log, and is called only if the report is there
     * @throws IllegalArgumentException if the message or the log holds no whole report
     */
    public static Report read(String message, Supplier<String> log) {
        if (!message.startsWith(IN_LOG)) {
            return Json.read(message, Report.class);
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        int next = 0;
        for (String line : log.get().lines().toList()) {
            String prefix = LINE + next + " ";
            if (line.startsWith(prefix)) {
                bytes.writeBytes(Base64.getDecoder().decode(line.substring(prefix.length())));
                next++;
            }
        }
        if (bytes.size() > MAX_BYTES) {
            throw new IllegalArgumentException("the report is longer than " + MAX_BYTES + " bytes");
        }
        String json = bytes.toString(UTF_8);
        if (!message.equals(IN_LOG + Digest.of(json))) {
            throw new IllegalArgumentException("the report in the log is not whole");
        }
        return Json.read(json, Report.class);
    }
}
