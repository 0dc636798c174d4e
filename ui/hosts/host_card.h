#pragma once

#include "ui/hosts/device_table.h"
#include "ui/hosts/result_cards.h"
#include "ui/theme/theme.h"

class QPushButton;

namespace paceline {

class Banner;

/// The card of one host. It shows the host's devices and their load, its Python and PyTorch, and what a check found.
///
/// Connecting runs programs that the settings name, and a run file may come from anyone. So a card connects by itself
/// only with settings that the user has saved or approved.
class HostCard : public QWidget {
    Q_OBJECT

public:
    explicit HostCard(const Theme& theme);

    /// It must be called before any other method. If `readOnlyReason` isn't empty, nothing can be ticked.
    void display(const ListedHost& host, const QList<Finding>& findings, const QString& readOnlyReason);
    /// The card stays connected to its host while it is watched, provided that mayConnect() is true.
    void setWatched(bool watched);
    /// Approves the current connection settings, so that the card connects whenever it is watched.
    void approveConnection();
    /// Approves the current connection settings, and connects at once. The login may ask the user questions.
    void connectNow();
    /// Whether the connection settings are saved, approved, or this machine's defaults.
    [[nodiscard]] bool mayConnect() const;
    [[nodiscard]] const ListedHost& host() const { return host_; }
    [[nodiscard]] HostWatcher& watcher() const { return *watcher_; }

Q_SIGNALS:
    void ticked(bool inRun);
    void devicesChosen(const QStringList& devices);
    void editRequested();
    void rememberRequested();
    void forgetRequested();
    void savedSettingsRequested();
    /// The HostStatus::State has changed.
    void stateChanged();
    /// The rows for the GPUs have been replaced.
    void rowsChanged();

private:
    void buildMenu();
    void refreshHeader();
    void refreshVerdict(const QList<Finding>& findings);
    void refreshStatus();
    void refreshStateLabel();
    void refreshEnvironment();
    void refreshNotice();

    ListedHost host_;
    QString readOnlyReason_;
    QString approvedConnectionKey_; ///< The connectionKey() of the settings that the user last approved.
    bool isWatched_ = false;
    HostStatus::State shownState_ = HostStatus::State::Idle;
    std::unique_ptr<HostWatcher> watcher_;
    QCheckBox* inRunBox_;
    QLabel* locationLabel_;
    QLabel* stateLabel_;
    QLabel* verdictLabel_;
    QPushButton* menuButton_;
    QAction* rememberAction_ = nullptr;
    QAction* useSavedAction_ = nullptr;
    QAction* forgetAction_ = nullptr;
    QLabel* environmentLabel_;
    Banner* notice_;
    DeviceTable* deviceTable_;
    FindingList* findingList_;
};

} // namespace paceline
