package dev.topple.http;

import dev.topple.api.Address;
import dev.topple.api.ApiException;
import dev.topple.api.StatusView;
import dev.topple.pipeline.Positions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Throughput, lag and alerts. An estate that cannot answer is shown as such, beside those that can. */
final class StatusRoutes {
    record Standing(StatusView.EstateStatus estate, StatusView.Load load) {}

    private StatusRoutes() {}

    static void register(Routes routes) {
        routes.answer(HowItStands.class);
        routes.get(Address.V1 + "/status", StatusRoutes::status);
    }

    private static StatusView status(Call call) {
        Backend backend = call.backend();
        Map<String, StatusView.Load> instances =
                new TreeMap<>(Map.of(backend.settings().advertised(), backend.load()));
        List<StatusView.EstateStatus> estates = new ArrayList<>();
        for (String estate : call.estates().names()) {
            try {
                Standing standing = call.estates()
                        .only(estate)
                        .one(new HowItStands(), "status")
                        .value();
                estates.add(standing.estate());
                instances.put(standing.load().address(), standing.load());
            } catch (ApiException e) {
                estates.add(new StatusView.EstateStatus(estate, null, 0, List.of(), e.getMessage()));
            }
        }
        return new StatusView(
                System.currentTimeMillis(),
                call.caller().name(),
                call.caller().admin(),
                backend.settings().rules().fingerprint(),
                estates,
                List.copyOf(instances.values()));
    }

    record HowItStands() implements Question<Standing> {
        @Override
        public Standing answer(Snapshot estate) {
            StatusView.Load load = estate.backend().load();
            List<String> alerts = new Positions(estate.state())
                    .lost().stream().map(Positions.LostRange::describe).toList();
            return new Standing(
                    new StatusView.EstateStatus(
                            estate.name(), load.address(), estate.log().held().size(), alerts, null),
                    load);
        }
    }
}
