package dev.dataflow.cli.jobfile;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dataflow.model.failure.DataflowException;
import dev.dataflow.model.failure.FailureCode;
import dev.dataflow.model.spec.JobSpec;
import dev.dataflow.model.spec.Limits;
import io.fabric8.generator.annotation.Required;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.reader.UnicodeReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** A YAML file with one DataflowJob, and perhaps other resources. */
public final class JobFile {
    private static final String API_VERSION = "dataflow.dev/v1alpha1";
    private static final String KIND = "DataflowJob";

    /** About what the API server stores of one object. */
    private static final int MAX_CHARACTERS = 1 << 20;

    private JobFile() {}

    /** The whole resource, as far as the CLI cares. */
    record Resource(
            @Required String apiVersion,
            @Required String kind,
            @Required Map<String, Object> metadata,
            @Required JobSpec spec,
            @Nullable Map<String, Object> status) {}

    /**
     * What a run takes from the resource.
     *
     * @param spec with every field within its limits
     * @param rerun the annotation that makes a stream start again from the beginning
     */
    public record Content(
            String name, ObjectNode spec, @Nullable String rerun) {}

    public static ObjectNode readSpec(Path file) {
        return read(file).spec();
    }

    public static Content read(Path file) {
        List<Node> documents = documents(file);
        List<Node> jobs = documents.size() == 1
                ? documents
                : documents.stream()
                        .filter(document -> KIND.equals(scalar(document, "kind")))
                        .toList();
        if (jobs.size() != 1) {
            throw invalid(file + " must hold one " + KIND + ", but it holds " + jobs.size());
        }
        Node job = jobs.get(0);
        if (!KIND.equals(scalar(job, "kind")) || !API_VERSION.equals(scalar(job, "apiVersion"))) {
            throw invalid(file + ", line " + (job.getStartMark().getLine() + 1)
                    + ": the resource must have apiVersion: " + API_VERSION + " and kind: " + KIND);
        }
        JsonNode resource = new Fields(file).read(job, Resource.class);

        return new Content(
                requireNonNullElse(scalar(job, "metadata", "name"), "job"),
                (ObjectNode) resource.get("spec"),
                scalar(job, "metadata", "annotations", "dataflow.dev/rerun"));
    }

    /** The text at the end of a path of fields, if there is such a field. */
    static @Nullable String scalar(Node node, String... path) {
        Stream<Node> reached = Stream.of(node);
        for (String field : path) {
            reached = reached.flatMap(parent ->
                            parent instanceof MappingNode mapping ? mapping.getValue().stream() : Stream.empty())
                    .filter(entry -> entry.getKeyNode() instanceof ScalarNode key
                            && key.getValue().equals(field))
                    .map(entry -> entry.getValueNode());
        }
        return reached.map(found -> found instanceof ScalarNode value ? value.getValue() : "")
                .findFirst()
                .orElse(null);
    }

    private static List<Node> documents(Path file) {
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(MAX_CHARACTERS);
        options.setMergeOnCompose(true);
        options.setMaxAliasesForCollections(Limits.STEPS);
        Resolver resolver = new Resolver();
        // As kubectl has it.
        resolver.addImplicitResolver(Tag.BOOL, Pattern.compile("^[yYnN]$"), "yYnN");
        try (InputStream bytes = Files.newInputStream(file)) {
            Composer composer = new Composer(
                    new ParserImpl(new StreamReader(new UnicodeReader(bytes)), options), resolver, options);
            List<Node> documents = new ArrayList<>();
            while (composer.checkNode()) {
                documents.add(composer.getNode());
            }
            return documents;
        } catch (MarkedYAMLException e) {
            throw invalid(
                    file + ", line " + (e.getProblemMark().getLine() + 1) + ": " + e.getProblem() + "; " + remedy(e));
        } catch (YAMLException e) {
            throw invalid(file + " cannot be read as YAML in UTF-8: " + e.getMessage());
        } catch (IOException e) {
            throw invalid(file + (e instanceof NoSuchFileException ? " does not exist" : " cannot be read: " + e));
        }
    }

    private static String remedy(MarkedYAMLException error) {
        if (error.getProblem().contains("(TAB)")) {
            return "indent with spaces";
        }
        // The parser stops at the line after a key that has no true space behind its colon.
        return Arrays.stream(error.getProblemMark().getBuffer()).anyMatch(letter -> letter == '\u00a0')
                ? "the file holds no-break spaces, as text copied from a web page does; replace them with spaces"
                : "put text that starts with * or a quote, or that holds \": \", in quotes";
    }

    static DataflowException invalid(String message) {
        return new DataflowException(FailureCode.INVALID_JOB, message);
    }
}
