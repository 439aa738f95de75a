package dev.dataflow.e2e;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.File;
import java.time.Clock;
import java.time.Instant;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each module may know. */
class ImportRulesTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.dataflow");

    private static final String EVERYWHERE =
            "java.. org.jspecify.. com.fasterxml.jackson.. io.fabric8.generator.annotation dev.dataflow.model..";

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            model      | ''
            resources  | io.fabric8..
            core       | org.apache.commons.text..
            runner     | org.duckdb.. com.github.luben.zstd.. org.apache.commons.compress.. org.apache.commons.codec.. org.apache.commons.io.. com.sun.management
            controller | dev.dataflow.core.. dev.dataflow.resources.. io.fabric8.. io.javaoperatorsdk.. dev.failsafe org.slf4j com.sun.net.httpserver
            cli        | dev.dataflow.core.. dev.dataflow.runner.. picocli.. org.yaml.snakeyaml..
            """)
    void aModuleImportsOnlyWhatIsListedForIt(String module, String allowed) {
        String own = "dev.dataflow." + module + "..";
        classes()
                .that()
                .resideInAPackage(own)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        (own + " " + EVERYWHERE + " " + allowed).strip().split(" "))
                .check(PRODUCT);
    }

    @Test
    void theModelAndTheCoreTouchNoFileNetworkOrClock() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.dataflow.model..", "dev.dataflow.core..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.nio.file..", "java.net..", "java.sql..", "java.util.concurrent..")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(File.class, Clock.class, Random.class, UUID.class, System.class, Thread.class)
                .orShould()
                .callMethod(Instant.class, "now")
                .check(PRODUCT);
    }

    @Test
    void theOperatorTouchesNoFileAndRunsNoSql() {
        noClasses()
                .that()
                .resideInAPackage("dev.dataflow.controller..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.nio.file..", "java.sql..")
                .check(PRODUCT);
    }

    @Test
    void thePackagesOfTheRunnerFormNoCycle() {
        slices().matching("dev.dataflow.runner.(*)..").should().beFreeOfCycles().check(PRODUCT);
    }
}
