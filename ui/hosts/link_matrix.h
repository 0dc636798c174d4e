#pragma once

#include "ui/hosts/host_card.h"

class QTableWidget;

namespace paceline {

/// A table of the route and the bandwidth from each host to each other host. The values come from the last check, or
/// from the measurement that its own button starts.
class LinkMatrix : public QWidget {
    Q_OBJECT

public:
    explicit LinkMatrix(const Theme& theme);

    /// The cards must stay alive until the next call.
    void display(const QList<HostCard*>& cards);
    /// Shows the speeds that a check measured. `links` refers to hosts by their names in the run file.
    void addCheckedLinks(const std::vector<HostLink>& links);
    /// While the hosts are busy, measuring is stopped and disabled, since it would disturb the check or the launch.
    void setHostsBusy(bool busy);

private:
    /// What is known of one direction of a link. It has neither a speed nor a failure until it has been measured.
    struct Link : HostLink {
        QString failure = {};
    };

    [[nodiscard]] QList<const HostCard*> measurableCards() const;
    void startMeasuring();
    void stopMeasuring();
    void refresh();
    void refreshTable(const QList<const HostCard*>& cards);
    [[nodiscard]] static QString cellText(const Link& link);

    const Theme& theme_;
    bool hostsAreBusy_ = false;
    QList<HostCard*> cards_;
    QMap<std::pair<QString, QString>, Link> links_; ///< By the ListedHost::key of the sender and of the receiver.
    QPushButton* measureButton_;
    QTableWidget* table_;
    QLabel* note_;
    DetachedTask task_;
};

} // namespace paceline
