package dev.dataflow.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.trino.tpch.TpchTable;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataCacheTest {
    @TempDir
    Path root;

    @Test
    void aDerivedInputBringsOnlyTheTablesThatItNeeds() throws Exception {
        Path folder = new DataCache(root, 1).folderOf(derived("FROM region"));

        assertThat(Folders.dataFiles(folder)).isNotEmpty();
        assertThat(root.resolve("sf1").toFile().list()).containsExactlyInAnyOrder("region", "derived");
    }

    @Test
    void aFailureLeavesNothingOfTheInput() {
        assertThatThrownBy(() -> new DataCache(root, 1).folderOf(derived("SELECT error('broken') FROM region")))
                .hasMessageContaining("broken");

        assertThat(root.resolve("sf1").toFile().list()).containsExactly("region");
    }

    private static Input derived(String query) {
        return new DerivedInput("derived", "csv", List.of(new TpchInput(TpchTable.REGION)), query, "PER_THREAD_OUTPUT");
    }
}
