#include "core/runs/series/load_history.h"

#include <QJsonArray>

#include <cmath>

namespace paceline {

void LoadHistory::apply(const RunUpdate::Part& part) {
    if (part.source == RunUpdate::Source::Rank) {
        return;
    }
    for (const QJsonObject& event : part.events) {
        const QString type = event["type"].toString();
        if (type == "load") {
            addSample(part, event);
        } else if (type == "attempt") {
            attempt_ = event["number"].toInt();
        } else if (type == "launch" || type == "enlisted") {
            std::vector<GpuUser>& users = users_[attempt_] = {};
            const QJsonArray ranks = event["layout"]["ranks"].toArray();
            for (int rank = 0; rank < ranks.size(); ++rank) {
                if (const QString device = ranks[rank]["device"].toString(); device.startsWith("cuda:")) {
                    users.push_back({rank, ranks[rank]["host_index"].toInt(), device.mid(5).toInt()});
                }
            }
        }
    }
}

void LoadHistory::addSample(const RunUpdate::Part& part, const QJsonObject& sample) {
    const double seconds = sample["seconds"].toDouble();
    const auto add = [&](const QString& figure, int index, const QJsonValue& value) {
        if (value.isDouble()) {
            series_[{figure, index}][part.attempt].append({std::llround(seconds), seconds, value.toDouble()});
        }
    };
    for (const QString figure : {"cpu", "memory", "network"}) {
        add(figure, part.index, sample[figure]);
    }
    for (const QJsonValue gpu : sample["gpus"].toArray()) {
        for (const GpuUser& user : users_[part.attempt]) {
            if (user.host == part.index && gpu["index"] == user.gpu) {
                for (const QString figure : {"use", "memory", "memory_total", "power", "temperature"}) {
                    add("gpu_" + figure, user.rank, gpu[figure]);
                }
            }
        }
    }
}

const std::map<int, Series>& LoadHistory::series(const QString& figure, int index) const {
    static const std::map<int, Series> none;
    const auto found = series_.find({figure, index});
    return found == series_.end() ? none : found->second;
}

} // namespace paceline
