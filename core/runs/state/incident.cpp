#include "core/runs/state/incident.h"

namespace paceline {

Message messageAboutHost(const QString& host, const Message& text) {
    return host.isEmpty() ? text : message("located", "Host %1: %2").arg(host).arg(text);
}

Message locatedMessage(const IncidentEvent& incident) {
    if (incident.rank) {
        return message("located", "Rank %1 on %2: %3").arg(*incident.rank).arg(incident.host).arg(incident.message);
    }
    return messageAboutHost(incident.host, incident.message);
}

} // namespace paceline
