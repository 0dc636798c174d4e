#pragma once

#include "ui/hosts/device_table.h"
#include "ui/hosts/result_cards.h"
#include "ui/theme/theme.h"

class QPushButton;

namespace paceline {

class Banner;

/// One host: its devices and their load, its environment, and what the check found.
class HostCard : public QWidget {
    Q_OBJECT

public:
    explicit HostCard(const Theme& theme);

    /// `blocked` is why nothing can be ticked, if so.
    void display(const RosterHost& host, const QList<Finding>& findings, const QString& blocked);
    /// A host is contacted only while it is watched, and only in a way that the user has saved or allowed.
    void setWatched(bool watched);
    /// Lets it be contacted as the run file says. With `asking`, that is done now, and a login may put its questions.
    void allowContact(bool asking);
    [[nodiscard]] bool mayContact() const;
    [[nodiscard]] const RosterHost& host() const { return host_; }
    [[nodiscard]] HostProbe& probe() const { return *probe_; }

Q_SIGNALS:
    void ticked(bool used);
    void devicesChosen(const QStringList& devices);
    void editRequested();
    void rememberRequested();
    void forgetRequested();
    void savedSettingsRequested();
    void stateChanged();
    void rowsChanged();

private:
    void refreshStatus();
    void refreshEnvironment();
    void refreshNotice();

    RosterHost host_;
    QString blocked_;
    QString allowedWay_;
    bool watched_ = false;
    HostStatus::State shownState_ = HostStatus::State::Idle;
    std::unique_ptr<HostProbe> probe_;
    QCheckBox* use_;
    QLabel* place_;
    QLabel* state_;
    QLabel* verdict_;
    QPushButton* more_;
    QAction* remember_ = nullptr;
    QAction* useSaved_ = nullptr;
    QAction* forget_ = nullptr;
    QLabel* environment_;
    Banner* notice_;
    DeviceTable* devices_;
    FindingList* findings_;
};

} // namespace paceline
