package dev.dataflow.runner.source.file;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;

/**
 * The lines of files or of byte ranges. DuckDB's own readers can neither start at an offset nor leave every character
 * alone, so this table function hands its threads blocks of whole lines, which they split.
 */
public final class Lines implements DuckDBTableFunction<List<Slice>, Blocks, Void> {

    private static final int USUAL_LINE_BYTES = 64;

    private final Input input;
    private final List<Slice> slices;

    private Lines(Input input, List<Slice> slices) {
        this.input = input;
        this.slices = slices;
    }

    /** A relation of {@code line}, and of {@code file_index}, the position of its slice in the list. */
    public static String of(Input input, List<Slice> slices) {
        return "(SELECT file_index, unnest(string_split(block, chr(10))) AS line FROM "
                + input.call(new Lines(input, slices), slices) + ")";
    }

    @Override
    public List<Slice> bind(DuckDBTableFunctionBindInfo info) {
        info.addResultColumn("file_index", DuckDBColumnType.BIGINT).addResultColumn("block", DuckDBColumnType.VARCHAR);
        // The optimiser takes this for the number of lines too, and picks a join's build side by it.
        long bytes = slices.stream().mapToLong(Slice::bytes).sum();
        info.setCardinality(bytes / USUAL_LINE_BYTES + 1, false);
        return slices;
    }

    @Override
    public Blocks init(DuckDBTableFunctionInitInfo info) {
        info.setMaxThreads(Runtime.getRuntime().availableProcessors());
        return new Blocks(input, slices);
    }

    @Override
    public long apply(DuckDBTableFunctionCallInfo call, DuckDBDataChunkWriter output) throws IOException {
        Blocks.Block block = input.watched(
                        () -> Optional.ofNullable(call.<Blocks>getInitData().next()))
                .orElse(null);
        if (block == null) {
            return 0;
        }
        output.vector(0).setLong(0, block.slice());
        output.vector(1).setString(0, block.text());
        return 1;
    }
}
