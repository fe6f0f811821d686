package dev.topple.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.topple.model.entity.Guid;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads what an {@link Encoder} wrote. Bytes that do not fit are a {@link StoreException}. */
public final class Decoder {
    private final byte[] buffer;
    private int position;

    public Decoder(byte[] buffer) {
        this(buffer, 0);
    }

    public Decoder(byte[] buffer, int position) {
        this.buffer = buffer;
        this.position = position;
    }

    public static StoreException damaged(String how) {
        return new DamagedStateException(how);
    }

    /** Reads the byte with which a record starts, and refuses any format but the given one. */
    public void version(int known) {
        int version = octet();
        if (version != known) {
            throw new StoreException("Cannot read a state record of format " + version + ": this release reads format "
                    + known + ". Run the release that wrote it, or a later one.");
        }
    }

    public int position() {
        return position;
    }

    public int octet() {
        return buffer[advance(1)] & 0xFF;
    }

    public boolean flag() {
        return octet() != 0;
    }

    public long number() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            int octet = octet();
            value |= (long) (octet & 0x7F) << shift;
            if (octet < 0x80) {
                return value;
            }
        }
        throw damaged("a number does not end");
    }

    public int count() {
        long value = number();
        if (value < 0 || value > Integer.MAX_VALUE) {
            throw damaged("a count is out of range");
        }
        return (int) value;
    }

    /** A count of things that follow, each at least a byte long. */
    public int length() {
        int length = count();
        if (length > buffer.length - position) {
            throw damaged("it ends too early");
        }
        return length;
    }

    public long fixed(int bytes) {
        long value = 0;
        for (int i = advance(bytes); i < position; i++) {
            value = (value << 8) | (buffer[i] & 0xFF);
        }
        return value;
    }

    public Guid guid() {
        return new Guid(fixed(8), fixed(8));
    }

    public String text() {
        int length = length();
        return new String(buffer, advance(length), length, UTF_8);
    }

    public byte[] bytes() {
        return Arrays.copyOfRange(buffer, advance(length()), position);
    }

    public <T> @Nullable T optional(Function<Decoder, T> reader) {
        return flag() ? reader.apply(this) : null;
    }

    /** An enum constant that was stored by name. */
    public <E extends Enum<E>> E constant(Class<E> type) {
        String name = text();
        try {
            return Enum.valueOf(type, name);
        } catch (IllegalArgumentException e) {
            throw damaged("'" + name + "' is no " + type.getSimpleName());
        }
    }

    private int advance(int bytes) {
        if (bytes > buffer.length - position) {
            throw damaged("it ends too early");
        }
        position += bytes;
        return position - bytes;
    }
}
