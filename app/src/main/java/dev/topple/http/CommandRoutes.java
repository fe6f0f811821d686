package dev.topple.http;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import dev.topple.api.Address;
import dev.topple.api.CommandView;
import dev.topple.api.Requests;
import dev.topple.model.command.Action;
import dev.topple.model.entity.Guid;
import dev.topple.model.hook.Reference;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;

/** The requests that change the graph. Each finds its estates, and becomes a command. */
final class CommandRoutes {
    static final ImmutableSet<String> PARAMETERS = ImmutableSet.of("estate", "wait", "dryRun");

    record Nothing() {}

    private CommandRoutes() {}

    static void register(Routes routes) {
        add(routes, "/delete", Requests.Delete.class, CommandRoutes::delete);
        add(routes, "/restore-under", Requests.RestoreUnder.class, CommandRoutes::restoreUnder);
        add(
                routes,
                "/purge",
                Requests.Purge.class,
                (call, purge) -> everywhere(call, new Action.PurgeBefore(Call.required(purge.before(), "before"))));
        add(
                routes,
                "/republish",
                Requests.Republish.class,
                (call, republish) -> everywhere(
                        call,
                        republish.deletedSince() == null
                                ? new Action.Republish()
                                : new Action.RepublishDeletes(republish.deletedSince())));
        add(routes, "/rebuild", Nothing.class, (call, nothing) -> {
            call.allowOnly(Set.of("estate", "wait")::contains);
            return everywhere(call, new Action.Rebuild());
        });
        add(routes, "/alerts/clear", Nothing.class, (call, nothing) -> everywhere(call, new Action.ClearAlerts()));
        ImmutableMap.<String, Function<Guid, Action>>of(
                        "restore",
                        Action.Restore::new,
                        "purge",
                        Action.Purge::new,
                        "release",
                        Action.Release::new,
                        "discard",
                        Action.Discard::new)
                .forEach((verb, action) -> add(
                        routes,
                        "/cascades/{id}/" + verb,
                        Nothing.class,
                        (call, nothing) -> in(CascadeRoutes.locate(call).estate(), call, action.apply(call.id()))));
    }

    /** A misspelt or misplaced {@code dryRun} or {@code cascade} is refused, since to ignore it could be a wrong delete. */
    static <B> void add(Routes routes, String path, Class<B> body, BiFunction<Call, B, Object> endpoint) {
        routes.post(Address.V1 + path, call -> {
            call.allowOnly(PARAMETERS::contains);
            return endpoint.apply(call, call.body(body));
        });
    }

    private static CommandView delete(Call call, Requests.Delete delete) {
        Reference target = Call.reference(delete.guid(), delete.type(), delete.name());
        return in(
                EntityRoutes.locate(call, target).estate(),
                call,
                new Action.Delete(target, requireNonNullElse(delete.cascade(), true), delete.mode(), delete.plan()));
    }

    private static CommandView restoreUnder(Call call, Requests.RestoreUnder under) {
        Action.RestoreUnder action = new Action.RestoreUnder(
                Call.required(under.type(), "type"),
                Call.required(under.name(), "name"),
                Call.required(under.since(), "since"));
        return in(
                EntityRoutes.history(call, action.typeName(), action.qualifiedName(), 1)
                        .estate(),
                call,
                action);
    }

    static CommandView in(String estate, Call call, Action action) {
        return new Dispatch(call, call.estates().only(estate)).run(action);
    }

    private static CommandView everywhere(Call call, Action action) {
        return new Dispatch(call, call.estates()).run(action);
    }
}
