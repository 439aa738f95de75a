package dev.dataflow.controller;

import dev.dataflow.model.spec.JobSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.ResourceRequirementsBuilder;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The resources of an attempt after earlier ones ran out of memory. */
final class PodMemory {
    private static final String MEMORY = "memory";
    private static final BigDecimal DEFAULT_FACTOR = BigDecimal.valueOf(8);
    private static final BigDecimal MIB = BigDecimal.valueOf(1 << 20);

    private PodMemory() {}

    /** Doubles the limit up to the job's cap, and the request with it. */
    static ResourceRequirements doubled(ResourceRequirements given, int doublings, JobSpec.@Nullable Retry retry) {
        Quantity most =
                given.getLimits().getOrDefault(MEMORY, given.getRequests().get(MEMORY));
        if (doublings == 0 || most == null || most.getNumericalAmount().signum() == 0) {
            return given;
        }
        BigDecimal before = most.getNumericalAmount();
        BigDecimal cap = retry == null || retry.maxMemory() == null
                ? before.multiply(DEFAULT_FACTOR)
                : new Quantity(retry.maxMemory().text()).getNumericalAmount().max(before);
        BigDecimal after = before.multiply(BigDecimal.valueOf(2).pow(doublings)).min(cap);
        ResourceRequirements larger = new ResourceRequirementsBuilder(given).build();
        for (Map<String, Quantity> amounts : List.of(larger.getRequests(), larger.getLimits())) {
            amounts.computeIfPresent(
                    MEMORY,
                    (name, amount) -> new Quantity(amount.getNumericalAmount()
                                    .multiply(after)
                                    .divide(before.multiply(MIB), 0, RoundingMode.CEILING)
                                    .toPlainString()
                            + "Mi"));
        }
        return larger;
    }
}
