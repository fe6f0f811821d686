package dev.topple.history;

import com.google.common.base.Ascii;
import dev.topple.model.entity.DeleteMode;
import dev.topple.model.entity.Deletion;
import dev.topple.model.entity.Guid;
import dev.topple.model.entity.Source;
import dev.topple.order.Moment;
import org.jspecify.annotations.Nullable;

/**
 * One delete with all that it took.
 *
 * @param id starts with its time, so ids sort by time
 * @param cascade false if it followed ownership alone
 * @param root the first entity that it named
 * @param size the entities deleted so far
 * @param rules the fingerprint of the rules that made it
 * @param replacedBy set if the root gave its name to this renamed entity
 * @param deletedAt when Topple last deleted something for it, which a backlog or a hold may put long after its time
 */
public record Cascade(
        Guid id,
        State state,
        DeleteMode mode,
        boolean cascade,
        Moment moment,
        String user,
        Source source,
        Deletion.Root root,
        int size,
        String rules,
        @Nullable Guid replacedBy,
        long deletedAt) {
    /** What has become of a cascade. These names are part of the stored format. */
    public enum State {
        /** Too large for one transaction. Nothing has been deleted. */
        HELD,
        RELEASING,
        DISCARDED,
        DELETED,
        RESTORING,
        /** A restore brought back some of it. The rest can still be restored or purged. */
        PARTLY_RESTORED,
        RESTORED,
        PURGING,
        PURGED;

        /** As in "partly restored". */
        public String inWords() {
            return Ascii.toLowerCase(name()).replace('_', ' ');
        }
    }

    public long time() {
        return moment.stamp().time();
    }

    public Cascade in(State next) {
        return new Cascade(id, next, mode, cascade, moment, user, source, root, size, rules, replacedBy, deletedAt);
    }

    public Cascade grown(int more, String byRules, long at) {
        return new Cascade(id, state, mode, cascade, moment, user, source, root, size + more, byRules, replacedBy, at);
    }
}
