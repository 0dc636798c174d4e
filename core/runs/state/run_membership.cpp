// The part of RunState that follows who is in the run.

#include "core/runs/state/run_state.h"
#include "core/support/files.h"
#include "core/support/wording.h"

#include <QJsonArray>

namespace paceline {

void RunState::addRanks(const QJsonObject& event) {
    layout = event["layout"].toObject();
    activities.clear();
    for (const QJsonArray facts = event["hosts"].toArray(); std::ssize(hosts) < facts.size();) {
        hosts.push_back({facts[std::ssize(hosts)].toObject(), {}});
    }
    for (const QJsonArray all = layout.value("ranks").toArray(); std::ssize(ranks) < all.size();) {
        const QJsonValue given = all[std::ssize(ranks)];
        RankState& rank = ranks.emplace_back();
        rank.rank = static_cast<int>(ranks.size()) - 1;
        rank.hostIndex = given["host_index"].toInt();
        rank.host = given["host"].toString();
        rank.device = given["device"].toString();
        rank.lost = event["hosts"][rank.hostIndex]["absent"].toBool();
        rank.deviceName = given["device_name"].toString();
        const QJsonValue entries =
            event.contains("entries") ? event["entries"] : valueAt(request, "settings.cluster.hosts");
        if (const QJsonObject entry = entries[rank.hostIndex].toObject(); entry.contains("ssh")) {
            sshHosts[rank.host] = entry;
        }
    }
    mostRanks = std::max(mostRanks, static_cast<int>(ranks.size()));
}

void RunState::applyHostAddition(const QJsonObject& event) {
    HostAddition& hostAddition = hostAdditions.emplace_back();
    if (event["type"] == "not_enlisted") {
        hostAddition.refusal = messageFromJson(event["message"].toObject());
        activities.clear();
        tell(event, message("not_enlisted", "No host was added. %1").arg(*hostAddition.refusal),
             LogEntry::Weight::Warning);
        return;
    }
    const size_t before = ranks.size();
    addRanks(event);
    QStringList names;
    for (size_t rank = before; rank < ranks.size(); ++rank) {
        names << ranks[rank].host;
        hostAddition.ranks << static_cast<int>(rank);
    }
    names.removeDuplicates();
    for (const char* key : {"layout", "hosts", "addresses"}) {
        launch[key] = event[key];
    }
    setValueAt(request, "settings.cluster.hosts", event["entries"]);
    hotAssignments += event["assignments"].toVariant().toStringList();
    patches.push_back({attempt, -static_cast<int>(hostAdditions.size()), event["step"].toInteger(),
                       "cluster.hosts += " + names.join(" ")});
    tell(event, message("enlisted", "Starting the ranks of %1").arg(names.join(", ")));
}

void RunState::pass(const QStringList& kinds, const QJsonObject& event) {
    for (Incident& incident : incidents_) {
        const bool same =
            event.contains("rank") ? incident.rank == event["rank"].toInt() : event["host"].toString() == incident.host;
        incident.passed = incident.passed || (same && (kinds.isEmpty() || kinds.contains(incident.kind)));
    }
}

void RunState::applyMembership(const QJsonObject& event) {
    const QString type = event["type"].toString();
    const auto index = static_cast<size_t>(event["rank"].toInt(-1));
    RankState* rank = index < ranks.size() ? &ranks[index] : nullptr;
    if (type == "generation") {
        generation = event;
        for (const QJsonValue member : event["members"].toArray()) {
            if (const auto seated = static_cast<size_t>(member["rank"].toInt()); seated < ranks.size()) {
                ranks[seated].seated = ranks[seated].enterIncarnation(member["life"].toInt()) || ranks[seated].seated;
            }
        }
        pass({"stalled"}, event);
        for (Incident& incident : incidents_) {
            incident.passed = incident.passed || incident.kind == "peer_lost";
        }
    } else if (type == "dissolved") {
        generation["broken"] = generation.value("number");
    } else if (type == "unstalled") {
        pass({"stalled"}, event);
    } else if (type == "keeper_gone") {
        for (RankState& own : ranks) {
            const QJsonValue incarnation = event["lives"][QString::number(own.rank)];
            own.processManagerGone =
                own.processManagerGone || (incarnation.isDouble() && own.enterIncarnation(incarnation.toInt()));
        }
    } else if (rank == nullptr) {
        return;
    } else if (type == "caught_up") {
        pass({"late", "stuck"}, event);
        rank->late = rank->stuck = false;
        tell(event, message("caught_up", "Rank %1 has caught up").arg(rank->rank));
    } else if (type == "lost" && rank->enterIncarnation(event["life"].toInt())) {
        pass({"late", "stuck"}, event);
        rank->late = rank->stuck = false;
        rank->lost = true;
        rank->mayReturn = event["may_return"].toBool();
        losses.push_back({rank->rank, event["seconds"].toDouble(), event["status"].toInt()});
    } else if (type == "revived") {
        rank->enterIncarnation(event["life"].toInt());
        rank->revivals.push_back(event["seconds"].toDouble());
        tell(event, message("revived", "Starting rank %1 again").arg(rank->rank));
    } else if (type == "admitted") {
        pass({}, event);
        tell(event, message("admitted", "Rank %1 on %2 joins the others").arg(rank->rank).arg(rank->host));
    }
}

} // namespace paceline
