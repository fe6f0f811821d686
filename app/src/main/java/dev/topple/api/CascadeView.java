package dev.topple.api;

import dev.topple.history.Cascade;
import dev.topple.model.entity.DeleteMode;
import dev.topple.model.entity.Deletion;
import dev.topple.model.entity.Source;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One delete with all that it took. Its time is in epoch milliseconds. */
public record CascadeView(
        String estate,
        String id,
        Cascade.State state,
        DeleteMode mode,
        boolean cascade,
        long time,
        String user,
        Source source,
        Deletion.Root root,
        int size,
        @Nullable String replacedBy) {
    public static CascadeView of(String estate, Cascade cascade) {
        return new CascadeView(
                estate,
                cascade.id().toString(),
                cascade.state(),
                cascade.mode(),
                cascade.cascade(),
                cascade.time(),
                cascade.user(),
                cascade.source(),
                cascade.root(),
                cascade.size(),
                Objects.toString(cascade.replacedBy(), null));
    }
}
