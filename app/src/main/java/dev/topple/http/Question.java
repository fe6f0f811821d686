package dev.topple.http;

import dev.topple.engine.Engine;
import dev.topple.graph.GraphState;
import dev.topple.history.CascadeLog;
import org.jspecify.annotations.Nullable;

/**
 * A read of one estate, which runs on the instance that has it. It is a record that travels as JSON, as its answer does.
 * {@link Routes#answer} makes it known.
 */
interface Question<R> {
    /** Null if the estate has no such thing. It may be called again, and must return nothing lazy. */
    @Nullable
    R answer(Snapshot estate);

    /** An estate as it was last committed. What is written to its engine is thrown away. */
    record Snapshot(String name, Engine engine, Backend backend) {
        GraphState state() {
            return engine.state();
        }

        CascadeLog log() {
            return new CascadeLog(engine.state());
        }
    }
}
