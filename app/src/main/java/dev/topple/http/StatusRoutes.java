package dev.topple.http;

import dev.topple.api.Address;
import dev.topple.api.ApiException;
import dev.topple.api.StatusView;
import dev.topple.stream.Service;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Throughput, lag and alerts. An estate that cannot answer is shown as such, beside those that can. */
final class StatusRoutes {
    record Report(StatusView.EstateStatus estate, StatusView.Load load) {}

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
                Report standing = call.estates()
                        .only(estate)
                        .one(new HowItStands(), "status")
                        .value();
                estates.add(standing.estate());
                instances.put(standing.load().address(), standing.load());
            } catch (ApiException e) {
                estates.add(new StatusView.EstateStatus(
                        estate, null, 0, alerts(backend.service(), estate), e.getMessage()));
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

    /** All that this instance knows to be wrong with the estate. */
    private static List<String> alerts(Service service, String estate) {
        return Stream.concat(
                        service.instanceAlerts().stream(),
                        Stream.ofNullable(service.standing(estate)).flatMap(standing -> standing.alerts().stream()))
                .toList();
    }

    record HowItStands() implements Question<Report> {
        @Override
        public Report answer(Snapshot estate) {
            StatusView.Load load = estate.backend().load();
            List<String> alerts = alerts(estate.backend().service(), estate.name());
            return new Report(
                    new StatusView.EstateStatus(
                            estate.name(), load.address(), estate.log().held().size(), alerts, null),
                    load);
        }
    }
}
