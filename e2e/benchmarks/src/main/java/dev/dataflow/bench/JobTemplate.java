package dev.dataflow.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.nio.file.Path;

/** A workload's DataflowJob, whose paths name inputs and have yet to be placed in a workspace. */
final class JobTemplate {
    private static final YAMLMapper YAML =
            YAMLMapper.builder().disable(YAMLGenerator.Feature.SPLIT_LINES).build();

    private final ObjectNode job;

    private JobTemplate(ObjectNode job) {
        this.job = job;
    }

    static JobTemplate parse(String yaml) throws IOException {
        return new JobTemplate(YAML.readValue(yaml, ObjectNode.class));
    }

    /** @param tasks for each stage, or 0 to leave that to the planner */
    JobTemplate withParallelism(int tasks) {
        ObjectNode copy = job.deepCopy();
        if (tasks == 0) {
            copy.withObjectProperty("spec").remove("parallelism");
        } else {
            copy.withObjectProperty("spec").put("parallelism", tasks);
        }
        return new JobTemplate(copy);
    }

    /** As it is written, such as {@code 1s}. */
    String checkpointInterval() {
        return job.requiredAt("/spec/checkpoint/interval").asText();
    }

    JobTemplate withCheckpointInterval(String interval) {
        ObjectNode copy = job.deepCopy();
        copy.withObject("/spec/checkpoint").put("interval", interval);
        return new JobTemplate(copy);
    }

    /** @param dataRoot the folder at which the job's relative paths start */
    String render(String name, Path dataRoot, Path inputs, Path output, Path lateRows) throws IOException {
        ObjectNode copy = job.deepCopy();
        copy.withObjectProperty("metadata").put("name", name);
        for (JsonNode step : copy.at("/spec/pipeline")) {
            if (step.path("read") instanceof ObjectNode read) {
                read.put(
                        "path",
                        dataRoot.relativize(inputs.resolve(read.path("path").asText()))
                                .toString());
                if (read.has("eventTime")) {
                    read.put("lateRows", dataRoot.relativize(lateRows).toString());
                }
            }
            if (step.path("write") instanceof ObjectNode write) {
                write.put("path", dataRoot.relativize(output).toString());
            }
        }
        return YAML.writeValueAsString(copy);
    }
}
