package dev.dataflow.bench.flink;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.connector.file.src.FileSource;
import org.apache.flink.connector.file.table.DeserializationSchemaAdapter;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.format.DecodingFormat;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.LookupTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.SourceProvider;
import org.apache.flink.table.connector.source.abilities.SupportsProjectionPushDown;
import org.apache.flink.table.connector.source.lookup.LookupFunctionProvider;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.DataType;

/** A folder of files with a row on each line. A scan is the source of Flink's own connector, with the files in order. */
final class FolderTable implements ScanTableSource, LookupTableSource, SupportsProjectionPushDown {
    private final String folder;
    private final Duration watch;
    private final DecodingFormat<DeserializationSchema<RowData>> format;
    private DataType type;

    FolderTable(String folder, Duration watch, DecodingFormat<DeserializationSchema<RowData>> format, DataType type) {
        this.folder = folder;
        this.watch = watch;
        this.format = format;
        this.type = type;
    }

    @Override
    public ChangelogMode getChangelogMode() {
        return ChangelogMode.insertOnly();
    }

    @Override
    public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
        return SourceProvider.of(FileSource.forBulkFileFormat(
                        new DeserializationSchemaAdapter(format.createRuntimeDecoder(context, type)),
                        new org.apache.flink.core.fs.Path(folder))
                .setSplitAssigner(OldestFileFirst::new)
                .monitorContinuously(watch)
                .build());
    }

    @Override
    public LookupRuntimeProvider getLookupRuntimeProvider(LookupContext context) {
        List<RowData.FieldGetter> key = Arrays.stream(context.getKeys())
                .map(path -> RowData.createFieldGetter(
                        type.getChildren().get(path[0]).getLogicalType(), path[0]))
                .toList();
        return LookupFunctionProvider.of(new HeapLookup(folder, format.createRuntimeDecoder(context, type), key));
    }

    @Override
    public boolean supportsNestedProjection() {
        return false;
    }

    /** The decoder then skips the other fields, which it knows by name. */
    @Override
    public void applyProjection(int[][] fields, DataType projected) {
        type = projected;
    }

    @Override
    public DynamicTableSource copy() {
        return new FolderTable(folder, watch, format, type);
    }

    @Override
    public String asSummaryString() {
        return folder;
    }
}
