package dev.topple.engine;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.topple.graph.Node;
import dev.topple.model.entity.Guid;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Derives ids from a message's time, partition and offset, and never from the name of its topic.
 *
 * <p>An entity's guid is a version 8 UUID. Up to 32 entities of one message share its first twelve bytes, which the
 * durable store keeps together, and it starts with the time, so that new records land side by side.
 *
 * <pre>time (48 bits) | version | message (12) | variant | message + run of 32 (30) | place in the run (5) | name (27)</pre>
 */
final class Ids {
    private static final long VERSION = 0x8000L;
    private static final long VARIANT = 1L << 63;
    private static final int RUN_BITS = 5;
    private static final int NAME_BITS = 27;

    private final Cause cause;
    private @Nullable Guid message;

    Ids(Cause cause) {
        this.cause = cause;
    }

    /** Whether Topple made this guid. Atlas's are random, of version 4. */
    static boolean isDerived(Guid guid) {
        return (guid.high() & 0xF000L) == VERSION;
    }

    /** Different values of {@code attempt} give different guids. */
    Guid entity(int ordinal, String typeName, String name, int attempt) {
        if (message == null) {
            message = digest(hasher().putUnencodedChars(typeName).putUnencodedChars(name));
        }
        long run = (message.low() + (ordinal >>> RUN_BITS)) & ((1L << 30) - 1);
        long place = ordinal & ((1 << RUN_BITS) - 1);
        long entity = (31L * typeName.hashCode() + name.hashCode() + attempt) & ((1L << NAME_BITS) - 1);
        return new Guid(timed(cause.statedTime(), message), VARIANT | (run << 32) | (place << NAME_BITS) | entity);
    }

    Guid cascade(long time, Node root) {
        Guid hash = of(root.guid(), ~(long) root.version());
        return new Guid(timed(time, hash), hash.low());
    }

    /** The id of the event that tells of a version of an entity. */
    Guid of(Guid guid, long version) {
        return digest(hasher().putLong(guid.high()).putLong(guid.low()).putLong(version));
    }

    private Hasher hasher() {
        return Hashing.murmur3_128()
                .newHasher()
                .putLong(cause.statedTime())
                .putLong(cause.source().partition())
                .putLong(cause.source().offset());
    }

    private static Guid digest(Hasher hasher) {
        ByteBuffer hash = ByteBuffer.wrap(hasher.hash().asBytes());
        return new Guid((hash.getLong() & ~0xF000L) | VERSION, (hash.getLong() >>> 2) | VARIANT);
    }

    private static long timed(long time, Guid hash) {
        return (time << 16) | (hash.high() & 0xFFFF);
    }
}
