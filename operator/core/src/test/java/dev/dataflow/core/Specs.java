package dev.dataflow.core;

import dev.dataflow.model.Json;
import dev.dataflow.model.plan.Outline;
import dev.dataflow.model.plan.Partitioner;
import dev.dataflow.model.spec.JobSpec;
import java.util.ArrayList;
import java.util.List;

/** Specs and outlines for tests, in JSON with single quotes. */
public final class Specs {
    private Specs() {}

    public static JobSpec spec(String fields, String... steps) {
        String json =
                "{" + (fields.isEmpty() ? "" : fields + ",") + "'pipeline': [{" + String.join("},{", steps) + "}]}";
        return Json.read(json.replace('\'', '"'), JobSpec.class);
    }

    /** Builds an outline as the runner would. */
    public static final class Nodes {
        private final List<Outline.Node> nodes = new ArrayList<>();
        private int links;

        public Nodes source(String step, long bytes) {
            return source(step, new Outline.Size(bytes, 100_000), false);
        }

        public Nodes source(String step, Outline.Size size, boolean unbounded) {
            nodes.add(new Outline.Node(nodes.size(), step, Outline.Kind.SOURCE, List.of(), size, unbounded, null));
            return this;
        }

        public Nodes unbounded(String step) {
            return source(step, new Outline.Size(0, 100_000), true);
        }

        /** Each input is a step's name, and perhaps what is needed and its keys: {@code "a HASH k"}. A link that blocks ends with "!". */
        public Nodes node(String step, String... inputs) {
            return add(step, Outline.Kind.SELECT, inputs);
        }

        public Nodes sink(String step, String... inputs) {
            return add(step, Outline.Kind.SINK, inputs);
        }

        public Nodes add(String step, Outline.Kind kind, String... inputs) {
            List<Outline.Link> fed = new ArrayList<>();
            for (String input : inputs) {
                List<String> words = List.of(input.replace("!", "").split(" "));
                int from = nodes.stream().map(Outline.Node::step).toList().indexOf(words.get(0));
                Partitioner needs = words.size() > 1 ? Partitioner.valueOf(words.get(1)) : Partitioner.FORWARD;
                fed.add(new Outline.Link(
                        ++links, from, needs, words.stream().skip(2).toList(), input.endsWith("!")));
            }
            boolean streaming = kind == Outline.Kind.SINK
                    ? outline().isStream()
                    : fed.stream().anyMatch(link -> nodes.get(link.from()).streaming());
            nodes.add(new Outline.Node(nodes.size(), step, kind, fed, null, streaming, null));
            return this;
        }

        public Outline outline() {
            return new Outline(List.copyOf(nodes));
        }
    }
}
