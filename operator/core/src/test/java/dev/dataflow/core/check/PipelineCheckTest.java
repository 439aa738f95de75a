package dev.dataflow.core.check;

import static dev.dataflow.core.Specs.spec;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.model.plan.Pipeline;
import dev.dataflow.model.plan.PipelineStep;
import dev.dataflow.model.spec.JobSpec;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PipelineCheckTest {
    private static final String SOURCE = "'generate': {'rows': 1}";
    private static final String TAKE = "'take': 1";

    @Test
    void stepsGetNamesAndComeAfterWhatTheyRead() {
        Pipeline pipeline =
                PipelineCheck.check(spec("", "'from': 'late', " + TAKE, SOURCE, "'name': 'late', 'map': 'id'"));

        assertThat(pipeline.steps()).extracting(PipelineStep::name).containsExactly("generate-2", "late", "take-1");
    }

    @Test
    void aDefaultNameGivesWayToAUsersName() {
        Pipeline pipeline = PipelineCheck.check(spec("", SOURCE, "'name': 'Generate-1', " + TAKE));

        assertThat(pipeline.steps()).extracting(PipelineStep::name).containsExactly("generate-1_", "Generate-1");
    }

    static Stream<Arguments> refusals() {
        return Stream.of(
                refusal(
                        "step a: it is in a cycle: a reads b reads a",
                        "'name': 'a', 'from': 'b', 'map': 'x'",
                        "'name': 'b', 'map': 'x'",
                        TAKE),
                refusal("step a: it is in a cycle: a reads a", "'name': 'a', 'from': 'a', 'map': 'x'", TAKE),
                refusal(
                        "step take-2: it reads nubmers, but no step has that name; did you mean numbers?",
                        "'name': 'numbers', " + SOURCE,
                        "'from': 'nubmers', " + TAKE),
                refusal("step union-2: it reads other, but no step", SOURCE, "'union': ['generate-1', 'other']", TAKE),
                refusal("step take-1: it has no step above it", TAKE),
                refusal("step take-3: it reads take-2, a take, which passes no rows on", SOURCE, TAKE, TAKE),
                refusal("step generate-1: its rows reach no write or take", SOURCE, SOURCE, TAKE),
                refusal("step A: two steps have this name", "'name': 'a', " + SOURCE, "'name': 'A', " + TAKE),
                refusal("step step-2: it has no operation", SOURCE, "", TAKE),
                refusal(
                        "step map-2: a step has one operation, but it has map, filter",
                        SOURCE,
                        "'map': 'a', 'filter': 'b'",
                        TAKE),
                refusal("step generate-2: generate takes no 'from'", SOURCE, "'from': 'generate-1', " + SOURCE, TAKE),
                refusal(
                        "step sort-3: it would sort across all the keys of step keyBy-2",
                        SOURCE,
                        "'keyBy': 'id'",
                        "'sort': 'id'",
                        TAKE),
                refusal(
                        "step aggregate-4: it would aggregate across all the keys of step keyBy-2",
                        SOURCE,
                        "'keyBy': 'id'",
                        "'filter': 'true'",
                        "'aggregate': 'count(*)'",
                        TAKE),
                refusal(
                        "step limit-4: it would limit across all the keys of step keyBy-2",
                        SOURCE,
                        "'keyBy': 'id'",
                        "'union': ['generate-1', 'keyBy-2']",
                        "'limit': 1",
                        TAKE));
    }

    private static Arguments refusal(String message, String... steps) {
        return Arguments.of(message, spec("", steps));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("refusals")
    void aGraphWithoutMeaningIsRefusedInTheNameOfItsStep(String message, JobSpec spec) {
        assertThatThrownBy(() -> PipelineCheck.check(spec)).hasMessageStartingWith(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {"'aggregate': 'count(*)'", "'rebalance': {}"})
    void aKeyThatIsUsedUpOrUndoneLetsASortThrough(String step) {
        assertThat(PipelineCheck.check(spec("", SOURCE, "'keyBy': 'id'", step, "'sort': 'id'", TAKE))
                        .steps())
                .hasSize(5);
    }

    @Test
    void anUnknownTimeZoneIsRefused() {
        assertThatThrownBy(() -> PipelineCheck.check(spec("'timeZone': 'Mars/Olympus'", SOURCE, TAKE)))
                .hasMessageContaining("timeZone Mars/Olympus is unknown");
    }
}
