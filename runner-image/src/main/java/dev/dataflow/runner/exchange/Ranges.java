package dev.dataflow.runner.exchange;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.LongStream;

/** Divides an exchange among its consumers. These are pure functions of committed data, so all tasks agree on them. */
final class Ranges {
    private Ranges() {}

    /** A sort key in hexadecimal, and the number of rows that it stands for. */
    record Sample(String key, double rows) {}

    /**
     * Merges neighbouring buckets into ranges of about equal size, with at least one bucket each.
     *
     * @return where each range starts, and then the number of buckets
     */
    static int[] ofBuckets(long[] sizes, int ranges) {
        int[] starts = new int[ranges + 1];
        long left = LongStream.of(sizes).sum();
        int bucket = 0;
        for (int range = 0; range < ranges; range++) {
            int rangesLeft = ranges - range;
            long taken = sizes[bucket++];
            while (sizes.length - bucket >= rangesLeft && taken + sizes[bucket] / 2 <= left / rangesLeft) {
                taken += sizes[bucket++];
            }
            left -= taken;
            starts[range + 1] = bucket;
        }
        starts[ranges] = sizes.length;
        return starts;
    }

    /** The keys at which the second and each later range starts, so that all have about as many rows. */
    static List<String> ofKeys(List<Sample> samples, int ranges) {
        List<Sample> sorted =
                samples.stream().sorted(Comparator.comparing(Sample::key)).toList();
        double total = sorted.stream().mapToDouble(Sample::rows).sum();
        List<String> bounds = new ArrayList<>();
        double before = 0;
        for (Sample sample : sorted) {
            while (bounds.size() < ranges - 1 && before >= total * (bounds.size() + 1) / ranges) {
                bounds.add(sample.key());
            }
            before += sample.rows();
        }
        String last = sorted.isEmpty() ? "" : sorted.get(sorted.size() - 1).key();
        bounds.addAll(Collections.nCopies(ranges - 1 - bounds.size(), last));
        return bounds;
    }
}
