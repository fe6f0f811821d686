package dev.topple.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.topple.api.Address;
import dev.topple.api.BatchView;
import dev.topple.api.CommandView;
import dev.topple.api.LossesView;
import dev.topple.api.ReconcileView;
import dev.topple.api.Requests;
import dev.topple.model.command.Action;
import dev.topple.model.command.Document;
import dev.topple.operation.Absence;
import dev.topple.operation.Losses;
import java.util.List;
import java.util.Map;

/** What {@code backfill} and {@code reconcile} ask of the service. Each request is about one estate. */
final class BackfillRoutes {
    private BackfillRoutes() {}

    static void register(Routes routes) {
        routes.answer(Trials.TryUpserts.class);
        routes.answer(Trials.TryPrune.class);
        routes.answer(Judge.class);
        routes.answer(CatchUp.HasApplied.class);
        routes.answer(WhatWasLost.class);
        routes.get(Address.V1 + "/backfill/losses", call -> ask(call, new WhatWasLost()));
        CommandRoutes.add(routes, "/backfill/make-up", Action.MakeUp.class, BackfillRoutes::run);
        CommandRoutes.add(routes, "/catch-up", CommandRoutes.Nothing.class, (call, nothing) -> catchUp(call));
        CommandRoutes.add(
                routes,
                "/checkpoint",
                CommandRoutes.Nothing.class,
                (call, nothing) -> run(call, new Action.Checkpoint()));
        routes.post(Address.V1 + "/backfill/messages", call -> {
            call.allowOnly(CommandRoutes.PARAMETERS::contains);
            return send(
                    call,
                    new Trials.TryUpserts(
                            call.largeBody(Requests.Backfill.class),
                            call.caller().name()));
        });
        CommandRoutes.add(
                routes,
                "/backfill/prune",
                Requests.Prune.class,
                (call, prune) ->
                        send(call, new Trials.TryPrune(prune, call.caller().name())));
        CommandRoutes.add(routes, "/backfill/cover", Action.Cover.class, BackfillRoutes::run);
        CommandRoutes.add(
                routes,
                "/reconcile/check",
                Action.Reconcile.class,
                (call, reconcile) -> ask(call, new Judge(reconcile.documents())));
        CommandRoutes.add(routes, "/reconcile/emit", Action.Reconcile.class, BackfillRoutes::run);
    }

    private static CommandView catchUp(Call call) {
        String estate = estate(call);
        try (CatchUp catchUp = new CatchUp(call.backend().settings().cluster())) {
            int partition = call.backend().service().queries().estates().indexOf(estate);
            return new CommandView(
                    catchUp.await(call.estates().only(estate), partition, new Dispatch(call, call.estates())),
                    Map.of(),
                    List.of(),
                    null,
                    null);
        }
    }

    private static BatchView send(Call call, Question<Trials.Result> trial) {
        Trials.Result result = ask(call, trial);
        if (!call.flag("dryRun", false) && !result.documents().isEmpty()) {
            String estate = estate(call);
            call.backend()
                    .send(sender ->
                            result.documents().forEach(document -> sender.send(estate, document.getBytes(UTF_8))));
        }
        return result.view();
    }

    private static <R> R ask(Call call, Question<R> question) {
        return call.estates().only(estate(call)).one(question, "an answer").value();
    }

    private static CommandView run(Call call, Action action) {
        return CommandRoutes.in(estate(call), call, action);
    }

    private static String estate(Call call) {
        List<String> names = call.estates().names();
        if (names.size() > 1) {
            throw Call.invalid("it works on one estate. Choose one of " + names + ".");
        }
        return names.get(0);
    }

    record Judge(List<Document> documents) implements Question<ReconcileView> {
        @Override
        public ReconcileView answer(Snapshot estate) {
            return new ReconcileView(
                    documents.stream().map(new Absence(estate.engine())::of).toList());
        }
    }

    record WhatWasLost() implements Question<LossesView> {
        @Override
        public LossesView answer(Snapshot estate) {
            return new LossesView(new Losses(estate.state()).fingerprint());
        }
    }
}
