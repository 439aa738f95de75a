package dev.dataflow.bench.flink;

import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.LookupFunction;
import org.apache.flink.util.SimpleUserCodeClassLoader;
import org.apache.flink.util.UserCodeClassLoader;

/** A table that each task loads once into a hash map, so that a join needs no shuffle and no checkpointed state. */
public final class HeapLookup extends LookupFunction {
    private final String folder;
    private final DeserializationSchema<RowData> decoder;
    private final List<RowData.FieldGetter> key;
    private final Map<RowData, List<RowData>> rows = new HashMap<>();

    HeapLookup(String folder, DeserializationSchema<RowData> decoder, List<RowData.FieldGetter> key) {
        this.folder = folder;
        this.decoder = decoder;
        this.key = key;
    }

    @Override
    public void open(FunctionContext context) throws Exception {
        decoder.open(new DeserializationSchema.InitializationContext() {
            @Override
            public MetricGroup getMetricGroup() {
                return context.getMetricGroup();
            }

            @Override
            public UserCodeClassLoader getUserCodeClassLoader() {
                return SimpleUserCodeClassLoader.create(context.getUserCodeClassLoader());
            }
        });
        try (DirectoryStream<Path> files = Files.newDirectoryStream(Path.of(folder))) {
            for (Path file : files) {
                for (String line : Files.readAllLines(file)) {
                    add(decoder.deserialize(line.getBytes(StandardCharsets.UTF_8)));
                }
            }
        }
    }

    @Override
    public Collection<RowData> lookup(RowData values) {
        return rows.getOrDefault(values, List.of());
    }

    private void add(RowData row) {
        RowData values = GenericRowData.of(
                key.stream().map(field -> field.getFieldOrNull(row)).toArray());
        rows.computeIfAbsent(values, absent -> new ArrayList<>(1)).add(row);
    }
}
