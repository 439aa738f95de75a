package dev.dataflow.resources;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.dataflow.model.spec.Quantity;
import io.fabric8.crdv2.generator.CRDGenerator;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceColumnDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceColumnDefinitionBuilder;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaPropsBuilder;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaPropsOrArray;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaPropsOrBool;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Generates the CRD from the Java types, and adds what fabric8's annotations cannot say. */
final class CrdGenerator {
    private CrdGenerator() {}

    static CustomResourceDefinition generate(Path folder) throws IOException {
        new CRDGenerator()
                .customResourceClasses(DataflowJob.class)
                .inOutputDir(folder.toFile())
                .generate();
        CustomResourceDefinition crd = new KubernetesSerialization()
                .unmarshal(
                        Files.readString(folder.resolve("dataflowjobs.dataflow.dev-v1.yml")),
                        CustomResourceDefinition.class);
        var version = crd.getSpec().getVersions().get(0);
        version.setAdditionalPrinterColumns(List.of(
                column("Phase", "string", ".status.phase", 0),
                column("Stages", "string", ".status.progress.stages", 0),
                column("Tasks", "string", ".status.progress.tasks", 0),
                column("Duration", "string", ".status.progress.duration", 0),
                column("Age", "date", ".metadata.creationTimestamp", 0),
                column("Execution", "string", ".status.execution", 1),
                column("Message", "string", ".status.message", 1)));
        JSONSchemaProps root = version.getSchema().getOpenAPIV3Schema();
        root.setDescription("A data pipeline, which runs as one pod for each task.");
        root.setRequired(List.of("spec"));
        root.getProperties().get("spec").setDescription("What the job computes, and how its pods are made.");
        JSONSchemaProps status = root.getProperties().get("status");
        status.setDescription("The state of the job's current run.");
        // To kstatus, and so to Flux and Helm, an object without a status looks finished.
        status.setDefault(JsonNodeFactory.instance.objectNode().put("observedGeneration", -1));
        fields(root, "").forEach(CrdGenerator::adjust);
        return crd;
    }

    /** Every field under a schema, by its path. */
    static Map<String, JSONSchemaProps> fields(JSONSchemaProps schema, String path) {
        Map<String, JSONSchemaProps> fields = new TreeMap<>();
        (schema.getItems() == null ? schema : schema.getItems().getSchema())
                .getProperties()
                .forEach((name, field) -> {
                    fields.put(path + "." + name, field);
                    fields.putAll(fields(field, path + "." + name));
                });
        return fields;
    }

    private static void adjust(String path, JSONSchemaProps field) {
        if (path.endsWith(".resources.requests") || path.endsWith(".resources.limits")) {
            field.setAdditionalProperties(
                    new JSONSchemaPropsOrBool(null, asQuantity(new JSONSchemaPropsBuilder().build())));
        } else if (path.endsWith(".sizeLimit") || path.endsWith(".maxMemory")) {
            asQuantity(field);
        } else if (path.endsWith(".affinity")) {
            field.setAdditionalProperties((JSONSchemaPropsOrBool) null);
            field.setProperties(schemaOf(Affinity.class).getProperties());
        }
    }

    /**
     * The schema of a part of a pod. With free-form JSON, one job nested too deeply for the operator to read would
     * stop its watch of all.
     */
    private static JSONSchemaProps schemaOf(Type type) {
        JSONSchemaPropsBuilder schema = new JSONSchemaPropsBuilder();
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            JSONSchemaProps element = schemaOf(arguments[arguments.length - 1]);
            return generic.getRawType() == List.class
                    ? schema.withType("array")
                            .withItems(new JSONSchemaPropsOrArray(null, element))
                            .build()
                    : schema.withType("object")
                            .withAdditionalProperties(new JSONSchemaPropsOrBool(null, element))
                            .build();
        }
        if (type == String.class || type == Integer.class) {
            return schema.withType(type == String.class ? "string" : "integer").build();
        }
        Stream.of(((Class<?>) type).getDeclaredFields())
                .filter(member -> member.isAnnotationPresent(JsonProperty.class))
                .sorted(Comparator.comparing(member -> member.getName()))
                .forEach(member -> schema.addToProperties(member.getName(), schemaOf(member.getGenericType())));
        return schema.withType("object").build();
    }

    private static JSONSchemaProps asQuantity(JSONSchemaProps field) {
        field.setType(null);
        field.setXKubernetesIntOrString(true);
        field.setPattern(Quantity.PATTERN);
        return field;
    }

    private static CustomResourceColumnDefinition column(String name, String type, String path, int priority) {
        return new CustomResourceColumnDefinitionBuilder()
                .withName(name)
                .withType(type)
                .withJsonPath(path)
                .withPriority(priority)
                .build();
    }
}
