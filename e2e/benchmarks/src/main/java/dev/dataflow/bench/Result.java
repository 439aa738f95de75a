package dev.dataflow.bench;

import com.google.common.collect.ListMultimap;
import com.google.common.math.Quantiles;
import java.util.List;
import java.util.OptionalLong;

/** All the runs of one workload. */
record Result(String workload, ListMultimap<EngineKind, Measurement> runs) {
    double medianSeconds(EngineKind engine) {
        return Quantiles.median()
                .compute(runs.get(engine).stream().map(Measurement::seconds).toList());
    }

    double timesFaster(EngineKind engine, EngineKind peer) {
        return medianSeconds(peer) / medianSeconds(engine);
    }

    OptionalLong peakMib(EngineKind engine) {
        return runs.get(engine).stream()
                .flatMapToLong(run -> run.peakMib().stream())
                .max();
    }

    /** Over the runners of all runs. */
    OptionalLong medianFirstQueryMillis() {
        List<Long> millis = runs.values().stream()
                .flatMap(run -> run.firstQueryMillis().stream())
                .toList();
        return millis.isEmpty()
                ? OptionalLong.empty()
                : OptionalLong.of(Math.round(Quantiles.median().compute(millis)));
    }
}
