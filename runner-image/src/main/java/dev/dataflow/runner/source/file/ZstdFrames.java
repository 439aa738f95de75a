package dev.dataflow.runner.source.file;

import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.util.zip.ZipException;

/** Expands a zstd file. The library's own stream takes a file that is cut early in a later frame for a whole one. */
final class ZstdFrames implements ReadableByteChannel {
    private static final int BUFFER_BYTES = 1 << 17;

    private final ReadableByteChannel stored;
    private final ZstdDecompressCtx context = new ZstdDecompressCtx();
    private final ByteBuffer input = ByteBuffer.allocateDirect(BUFFER_BYTES).flip();
    private final ByteBuffer output = ByteBuffer.allocateDirect(BUFFER_BYTES).flip();
    private boolean betweenFrames = true;

    ZstdFrames(ReadableByteChannel stored) {
        this.stored = stored;
    }

    @Override
    public int read(ByteBuffer target) throws IOException {
        while (!output.hasRemaining()) {
            boolean ended = false;
            if (!input.hasRemaining()) {
                ended = stored.read(input.clear()) < 0;
                input.flip();
            }
            if (ended && betweenFrames) {
                return -1;
            }
            try {
                betweenFrames = context.decompressDirectByteBufferStream(output.clear(), input);
            } catch (ZstdException e) {
                throw new ZipException(e.getMessage());
            }
            if (!output.flip().hasRemaining() && ended && !betweenFrames) {
                throw new EOFException("it ends within a frame");
            }
        }
        int count = Math.min(target.remaining(), output.remaining());
        target.put(output.slice(output.position(), count));
        output.position(output.position() + count);
        return count;
    }

    @Override
    public boolean isOpen() {
        return stored.isOpen();
    }

    @Override
    public void close() throws IOException {
        context.close();
        stored.close();
    }
}
