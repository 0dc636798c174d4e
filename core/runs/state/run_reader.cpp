#include "core/runs/state/run_reader.h"

#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>

namespace paceline {

RunReader::RunReader(RunDirectory directory, Depth depth) : directory_(std::move(directory)), depth_(depth) {
    journals_.push_back({{}, directory_.journal()});
}

RunUpdate RunReader::read() {
    RunUpdate update;
    // Each question comes before the journals that it speaks for: whoever had gone by then has written all it will.
    update.supervised = directory_.isLocked();
    for (size_t next = 0; next < journals_.size(); ++next) {
        // Attempts are read in order, however long their journals are, so that time never runs backwards.
        if (!update.parts.empty() && update.parts.back().attempt != 0 &&
            update.parts.back().attempt < journals_[next].origin.attempt) {
            break;
        }
        Records records = journals_[next].tail.read();
        RunUpdate::Part part = journals_[next].origin;
        const bool empty = records.empty();
        if (const JournalTail& tail = journals_[next].tail; !empty) {
            part.growth =
                static_cast<double>(QFileInfo(journals_[next].path).size()) / static_cast<double>(tail.offset());
        }
        part.batches = std::move(records.batches);
        part.spans = std::move(records.spans);
        for (const std::string& text : records.events) {
            part.events.push_back(QJsonDocument::fromJson(QByteArray::fromStdString(text)).object());
            if (part.source == RunUpdate::Source::Supervisor) {
                follow(part.events.back());
            }
        }
        if (next == 0 && !update.supervised) {
            update.ranksRemain = std::ranges::any_of(hostIsRemote_, [&](const auto& host) {
                return host.second || directory_.hasProcessManager(attempt_, host.first);
            });
        }
        if (!empty) {
            update.parts.push_back(std::move(part));
        }
        if (!empty && update.parts.back().source == RunUpdate::Source::Rank &&
            scripts_.contains(update.parts.back().attempt)) {
            update.parts.push_back(mergeScript(update.parts.back()));
        }
    }
    return update;
}

RunUpdate::Part RunReader::mergeScript(const RunUpdate::Part& part) {
    RunUpdate::Part whole{part.source, part.attempt, 0, {}, {}, {}};
    for (const QJsonObject& event : part.events) {
        const auto [batches, events] = scripts_.at(part.attempt).add(static_cast<size_t>(part.index), event);
        whole.batches.insert(whole.batches.end(), batches.begin(), batches.end());
        whole.events.insert(whole.events.end(), events.begin(), events.end());
    }
    return whole;
}

void RunReader::follow(const QJsonObject& event) {
    if (event["type"] == "attempt") {
        attempt_ = event["number"].toInt();
        hostIsRemote_.clear();
        ranksFollowed_ = 0;
        runsScript_ = event["settings"]["workload"]["script"]["path"].isString();
    }
    if (event["type"] != "launch" && event["type"] != "enlisted") {
        return;
    }
    const auto add = [&](RunUpdate::Source source, int index, const QString& path) {
        if (depth_ == Depth::Everything) {
            journals_.push_back({{source, attempt_, index, {}, {}, {}}, path});
        }
    };
    const QJsonArray ranks = event["layout"]["ranks"].toArray();
    if (runsScript_) {
        scripts_.try_emplace(attempt_, ranks.size());
    }
    for (const QJsonValue rank : ranks) {
        const int host = rank["host_index"].toInt();
        if (hostIsRemote_.emplace(host, event["hosts"][host]["remote"].toBool()).second) {
            add(RunUpdate::Source::Host, host, directory_.hostFile(attempt_, host, "journal"));
        }
    }
    // After the hosts, so that a rank's last words are read no later than the news of its exit.
    for (; ranksFollowed_ < ranks.size(); ++ranksFollowed_) {
        add(RunUpdate::Source::Rank, ranksFollowed_, directory_.rankFile(attempt_, ranksFollowed_, "journal"));
    }
}

} // namespace paceline
