#pragma once

#include "core/hosts/saved_hosts.h"
#include "core/runfile/validation/run_config.h"

#include <QMap>

namespace paceline {

/// A host that the page has a card for.
struct RosterHost {
    QString key;                         ///< Stays the same when it is ticked.
    SavedHost reach;                     ///< As the run file says, if it is in the run.
    std::optional<SavedHost> saved = {}; ///< As the user saved it.
    qsizetype index = -1;                ///< In `cluster.hosts`.
    QStringList devices = {};            ///< Empty means auto.
    QString address = {};

    [[nodiscard]] bool isUsed() const { return index >= 0; }
    [[nodiscard]] bool isLocal() const { return reach.ssh.isEmpty(); }
    /// Everything that decides what contacting it would run.
    [[nodiscard]] static QString wayOf(const SavedHost& host);
    /// Whether it would be contacted just as the user saved it, and not as some run file says.
    [[nodiscard]] bool isOwn() const;
};

/// This machine, the saved hosts and the run file's as one list, and the edits that put them in the run or out of it.
class Roster {
public:
    static constexpr qsizetype mostRunHosts = 64;

    void update(const RunConfig& config, const QList<SavedHost>& saved);
    [[nodiscard]] const QList<RosterHost>& hosts() const { return hosts_; }
    [[nodiscard]] RosterHost find(const QString& key) const;
    /// False without a run file, or if its hosts can't be told.
    [[nodiscard]] bool isEditable() const { return editable_; }

    /// These give the run file's new text, or throw a Failure. With no `devices`, a host gets those that it had when it
    /// was taken out, or auto.
    [[nodiscard]] QString withHost(QString text, const RosterHost& host, const QStringList& devices = {}) const;
    [[nodiscard]] QString withoutHost(const QString& text, const RosterHost& host);
    [[nodiscard]] QString withReach(QString text, const RosterHost& host, const SavedHost& reach) const;

    /// Drops what was kept of a host that was taken out.
    void unpark(const QString& key) { parked_.remove(key); }

private:
    /// A host that was taken out keeps its card and its settings while the file is open.
    struct Parked {
        SavedHost reach;
        YamlNode entry;
    };

    void placeRunHosts(const QJsonArray& entries, const QList<RosterHost>& before);
    [[nodiscard]] QString withList(const QString& text) const;
    [[nodiscard]] QString withSshConfig(const QString& text, const RosterHost& host, const SavedHost& reach) const;

    RunConfig config_;
    bool editable_ = false;
    QList<RosterHost> hosts_;
    QMap<QString, Parked> parked_;
};

} // namespace paceline
