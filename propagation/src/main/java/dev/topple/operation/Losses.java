package dev.topple.operation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.topple.graph.GraphState;
import dev.topple.model.command.Action;
import dev.topple.storage.Rows;
import dev.topple.storage.Space;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps track of which Hive namespaces have been pruned since hook records were lost. Those records may have been about
 * any namespace, so their alerts stand until all have been.
 *
 * <pre>COVERED_SCOPES + 'L'    namespace    the fingerprint of the losses that it has made up for</pre>
 */
public final class Losses {
    private final GraphState state;
    private final Alerts alerts;
    private final byte[] group = Space.COVERED_SCOPES.key(1).octet((byte) 'L').done();

    public Losses(GraphState state) {
        this.state = state;
        alerts = new Alerts(state);
    }

    /** Changes with every new loss. Null if there is none. */
    public @Nullable String fingerprint() {
        List<Action.Alert> losses =
                alerts.all().stream().filter(Action.Alert::missesRecords).toList();
        Hasher hasher = Hashing.sha256().newHasher();
        losses.forEach(loss -> hasher.putInt(loss.text().length()).putString(loss.text(), UTF_8));
        return losses.isEmpty() ? null : hasher.hash().toString();
    }

    boolean makeUp(Action.MakeUp makeUp, Job job) {
        String current = fingerprint();
        if (current == null) {
            return true;
        }
        if (!current.equals(makeUp.losses())) {
            job.note("outdated", "More records were lost after the read began, so the alerts stand. Run this again.");
            return true;
        }
        if (!isMadeUp(makeUp.namespace(), current)) {
            state.rows().put(group, makeUp.namespace().getBytes(UTF_8), current.getBytes(UTF_8));
            job.count("recorded", 1);
        }
        List<String> waiting = makeUp.namespaces().stream()
                .filter(namespace -> !isMadeUp(namespace, current))
                .toList();
        if (!waiting.isEmpty()) {
            job.note(
                    "waiting",
                    "The alerts of lost records stand until these namespaces are pruned too: " + waiting + ".");
            return true;
        }
        // The scopes of these namespaces were sent after the loss, and any other scope may have been sent before it.
        Set<String> suffixes =
                makeUp.namespaces().stream().map(each -> "@" + each).collect(toSet());
        new CoveredScopes(state)
                .forget(scope -> !scope.typeName().startsWith("hive_") || !suffixes.contains(scope.suffix()));
        job.count("cleared", alerts.clearLosses());
        forget();
        return true;
    }

    void forget() {
        state.rows().removeAll(group, Rows.ALL);
    }

    private boolean isMadeUp(String namespace, String losses) {
        return Arrays.equals(state.rows().get(group, namespace.getBytes(UTF_8)), losses.getBytes(UTF_8));
    }
}
