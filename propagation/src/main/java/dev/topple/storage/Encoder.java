package dev.topple.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.topple.model.entity.Guid;
import java.util.Arrays;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Builds a key or a value. Numbers take 7 bits a byte, low bits first; text and bytes follow their length. */
public final class Encoder {
    private byte[] buffer;
    private int size;

    public Encoder(int expectedSize) {
        buffer = new byte[expectedSize];
    }

    @CanIgnoreReturnValue
    public Encoder number(long value) {
        long rest = value;
        while ((rest & ~0x7FL) != 0) {
            octet((int) (rest | 0x80));
            rest >>>= 7;
        }
        return octet((int) rest);
    }

    @CanIgnoreReturnValue
    public Encoder octet(int value) {
        reserve(1);
        buffer[size++] = (byte) value;
        return this;
    }

    @CanIgnoreReturnValue
    public Encoder flag(boolean value) {
        return octet(value ? 1 : 0);
    }

    /** The low {@code bytes} bytes, high first, so that keys sort by the number. */
    @CanIgnoreReturnValue
    public Encoder fixed(long value, int bytes) {
        reserve(bytes);
        for (int shift = 8 * (bytes - 1); shift >= 0; shift -= 8) {
            buffer[size++] = (byte) (value >>> shift);
        }
        return this;
    }

    @CanIgnoreReturnValue
    public Encoder guid(Guid guid) {
        return fixed(guid.high(), 8).fixed(guid.low(), 8);
    }

    @CanIgnoreReturnValue
    public Encoder text(String text) {
        return bytes(text.getBytes(UTF_8));
    }

    @CanIgnoreReturnValue
    public Encoder bytes(byte[] bytes) {
        return number(bytes.length).raw(bytes, 0, bytes.length);
    }

    /** A flag, and then the value if there is one. */
    @CanIgnoreReturnValue
    public <T> Encoder optional(@Nullable T value, BiConsumer<Encoder, T> writer) {
        flag(value != null);
        if (value != null) {
            writer.accept(this, value);
        }
        return this;
    }

    @CanIgnoreReturnValue
    public Encoder raw(byte[] bytes, int from, int length) {
        reserve(length);
        System.arraycopy(bytes, from, buffer, size, length);
        size += length;
        return this;
    }

    public byte[] done() {
        return size == buffer.length ? buffer : Arrays.copyOf(buffer, size);
    }

    private void reserve(int more) {
        if (size + more > buffer.length) {
            buffer = Arrays.copyOf(buffer, Math.max(size + more, 2 * size));
        }
    }
}
