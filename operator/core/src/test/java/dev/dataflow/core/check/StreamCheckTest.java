package dev.dataflow.core.check;

import static dev.dataflow.core.Specs.spec;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.spec.JobSpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StreamCheckTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'execution': 'Stages' | 'generate': {'rowsPerSecond': 1}               | 'write': {'path': 'o'} | step generate-1: it is unbounded
            'checkpoint': {}      | 'generate': {'rows': 1}                        | 'take': 1              | checkpoint is for streams
            ""                    | 'generate': {}                                 | 'take': 1              | needs rows or rowsPerSecond
            ""                    | 'read': {'path': 'i', 'maxDelay': '1s'}        | 'take': 1              | need eventTime
            ""                    | 'generate': {'rows': 1, 'lateRows': 'l'}       | 'take': 1              | need eventTime
            ""                    | 'read': {'path': 'i', 'watch': '1s'}           | 'take': 1              | step take-2: a take
            ""                    | 'generate': {'rowsPerSecond': 1}, 'cache': '1h' | 'write': {'path': 'o'} | cannot be cached
            ""                    | 'generate': {'rowsPerSecond': 1}               | 'write': {'path': 'o', 'mode': 'overwrite'} | cannot overwrite
            """)
    void aMistakeIsNamed(String fields, String source, String sink, String message) {
        assertThatThrownBy(() -> PipelineCheck.check(spec(fields, source, sink)))
                .isInstanceOf(DataflowException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aBoundedPipelinedJobMayHaveACheckpoint() {
        JobSpec spec = spec(
                "'execution': 'Pipelined', 'checkpoint': {'interval': '1s'}", "'generate': {'rows': 1}", "'take': 1");

        assertThat(PipelineCheck.check(spec).steps()).hasSize(2);
    }
}
