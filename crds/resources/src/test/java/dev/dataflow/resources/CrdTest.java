package dev.dataflow.resources;

import static org.assertj.core.api.Assertions.assertThat;

import dev.dataflow.model.spec.Operation;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CrdTest {
    private static CustomResourceDefinition crd;
    private static Map<String, JSONSchemaProps> fields;

    @BeforeAll
    static void generate(@TempDir Path folder) throws IOException {
        crd = CrdGenerator.generate(folder);
        fields = CrdGenerator.fields(
                crd.getSpec().getVersions().get(0).getSchema().getOpenAPIV3Schema(), "");
    }

    @ParameterizedTest
    @ValueSource(strings = {"crds/dataflowjobs.yaml", "charts/dataflow-operator/files/dataflowjobs.yaml"})
    void theCommittedCrdIsWhatTheJavaTypesGive(String name) throws IOException {
        Path file = Path.of(System.getProperty("project.root"), name);
        String yaml = "# Generated from the Java types by: mvn test -Dupdate\n"
                + new KubernetesSerialization().asYaml(crd).replaceFirst("^---\n", "");
        if (Boolean.getBoolean("update")) {
            Files.writeString(file, yaml);
        }
        assertThat(file).as("if the types are right, run: mvn test -Dupdate").hasContent(yaml);
    }

    @Test
    void everyFieldIsDocumented() {
        assertThat(fields)
                .hasSizeGreaterThan(100)
                .allSatisfy((path, field) -> assertThat(path.contains(".affinity.")
                                || field.getDescription().endsWith("."))
                        .as(path)
                        .isTrue());
    }

    @Test
    void theRuleOfOneOperationKnowsEveryOperation() {
        var rule = fields.get(".spec.pipeline")
                .getItems()
                .getSchema()
                .getXKubernetesValidations()
                .get(0);
        for (Operation operation : Operation.values()) {
            assertThat(rule.getRule()).contains("has(self." + operation + ")");
            assertThat(rule.getMessage()).contains(operation.toString());
        }
    }

    @Test
    void theOperatorCanReadWhateverTheSchemaAccepts() {
        assertThat(fields.values())
                .noneMatch(field -> Boolean.TRUE.equals(field.getXKubernetesPreserveUnknownFields()));
        // These are longs, as the API server's integers are.
        assertThat(fields.entrySet())
                .filteredOn(field -> field.getKey().startsWith(".spec.")
                        && "integer".equals(field.getValue().getType())
                        && field.getValue().getMaximum() == null)
                .map(Map.Entry::getKey)
                .allMatch(path -> path.matches(".*\\.(limit|tolerationSeconds|affinity\\..*)"));
    }

    @Test
    void kubectlApplyCanKeepItsCopyInAnAnnotation() {
        assertThat(new KubernetesSerialization().asJson(crd)).hasSizeLessThan(200_000);
    }
}
