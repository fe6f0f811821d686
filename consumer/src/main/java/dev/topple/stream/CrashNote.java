package dev.topple.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.topple.model.entity.Source;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;

/**
 * Says, in a file, which record each estate is applying. The file is mapped into memory, so a note costs next to nothing
 * and is still there after the process has been ended without warning, as it is when the heap runs out. A clean stop
 * removes the file.
 *
 * <pre>for each estate    length of the topic's name, or 0 (4 bytes) | partition (4) | offset (8) | name</pre>
 */
final class CrashNote {
    private static final int SLOT_BYTES = 512;
    private static final int NAME_AT = 16;

    private final ByteBuffer slots;

    /** Starts a new file. */
    CrashNote(Path file, int estates) {
        try {
            Files.deleteIfExists(file);
            // Written out, since a write to a mapped page for which the disk has no room would crash the JVM.
            Files.write(file, new byte[estates * SLOT_BYTES]);
            try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
                slots = channel.map(FileChannel.MapMode.READ_WRITE, 0, channel.size());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The records that a run was applying when it ended. */
    static List<Source> leftIn(Path file) throws IOException {
        return read(ByteBuffer.wrap(Files.readAllBytes(file)));
    }

    /** Only the estate's own task may call this. */
    void applying(int estate, Source source) {
        byte[] topic = source.topic().getBytes(UTF_8);
        int length = Math.min(topic.length, SLOT_BYTES - NAME_AT);
        int slot = estate * SLOT_BYTES;
        slots.putInt(slot + 4, source.partition())
                .putLong(slot + 8, source.offset())
                .put(slot + NAME_AT, topic, 0, length)
                .putInt(slot, length);
    }

    void done(int estate) {
        slots.putInt(estate * SLOT_BYTES, 0);
    }

    /** The records that are being applied just now. */
    List<Source> current() {
        return read(slots);
    }

    private static List<Source> read(ByteBuffer slots) {
        List<Source> sources = new ArrayList<>();
        for (int slot = 0; slot + SLOT_BYTES <= slots.capacity(); slot += SLOT_BYTES) {
            int length = slots.getInt(slot);
            if (length > 0 && length <= SLOT_BYTES - NAME_AT) {
                byte[] topic = new byte[length];
                slots.get(slot + NAME_AT, topic);
                sources.add(new Source(new String(topic, UTF_8), slots.getInt(slot + 4), slots.getLong(slot + 8)));
            }
        }
        return sources;
    }
}
