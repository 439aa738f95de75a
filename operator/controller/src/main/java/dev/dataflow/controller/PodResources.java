package dev.dataflow.controller;

import static java.util.Objects.requireNonNullElse;

import dev.dataflow.model.spec.JobSpec;
import dev.dataflow.model.spec.Quantity;
import dev.dataflow.model.spec.Resources;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Works out the resources of the pods that get other ones than the job asks for. */
final class PodResources {
    private static final String MEMORY = "memory";
    private static final BigDecimal DEFAULT_FACTOR = BigDecimal.valueOf(8);
    private static final BigDecimal MIB = BigDecimal.valueOf(1 << 20);

    private PodResources() {}

    /**
     * For a cleanup. It asks for the kinds that the job does, as a quota may demand, and for no more than either, so
     * that it fits wherever one of them does.
     */
    static @Nullable Resources lesser(@Nullable Resources ofJob, @Nullable Resources ofChart) {
        if (ofJob == null || ofChart == null) {
            return ofJob;
        }
        return new Resources(
                capped(capped(ofJob.requests(), ofChart.requests()), ofChart.limits()),
                capped(ofJob.limits(), ofChart.limits()));
    }

    private static Map<String, Quantity> capped(
            @Nullable Map<String, Quantity> amounts, @Nullable Map<String, Quantity> caps) {
        Map<String, Quantity> lesser = new TreeMap<>(requireNonNullElse(amounts, Map.of()));
        lesser.keySet().retainAll(Set.of("cpu", MEMORY, "ephemeral-storage"));
        requireNonNullElse(caps, Map.<String, Quantity>of())
                .forEach((name, cap) -> lesser.computeIfPresent(
                        name, (same, amount) -> amountOf(cap).compareTo(amountOf(amount)) < 0 ? cap : amount));
        return lesser;
    }

    private static BigDecimal amountOf(Quantity quantity) {
        return new io.fabric8.kubernetes.api.model.Quantity(quantity.text()).getNumericalAmount();
    }

    /** Doubles the memory limit up to the job's cap, and the request with it. */
    static @Nullable Resources doubled(@Nullable Resources given, int doublings, JobSpec.@Nullable Retry retry) {
        if (given == null || doublings == 0) {
            return given;
        }
        Map<String, Quantity> requests = new TreeMap<>(requireNonNullElse(given.requests(), Map.of()));
        Map<String, Quantity> limits = new TreeMap<>(requireNonNullElse(given.limits(), Map.of()));
        BigDecimal before = amountOf(limits.getOrDefault(MEMORY, requests.getOrDefault(MEMORY, new Quantity("0"))));
        if (before.signum() == 0) {
            return given;
        }
        BigDecimal cap = retry == null || retry.maxMemory() == null
                ? before.multiply(DEFAULT_FACTOR)
                : amountOf(retry.maxMemory()).max(before);
        BigDecimal after = before.multiply(BigDecimal.valueOf(2).pow(doublings)).min(cap);
        for (Map<String, Quantity> amounts : List.of(requests, limits)) {
            amounts.computeIfPresent(
                    MEMORY,
                    (name, amount) -> new Quantity(amountOf(amount)
                                    .multiply(after)
                                    .divide(before.multiply(MIB), 0, RoundingMode.CEILING)
                                    .toPlainString()
                            + "Mi"));
        }
        return new Resources(requests, limits);
    }
}
