#include "ui/hosts/link_matrix.h"

#include "core/preflight/link_speeds.h"
#include "core/support/number_text.h"
#include "core/support/wording.h"
#include "ui/widgets/form_parts.h"

#include <QHeaderView>
#include <QJsonArray>
#include <QScrollBar>
#include <QTableWidget>

namespace paceline {
namespace {

constexpr qsizetype mostMeasuredHosts = 16;
constexpr int linkRowHeight = 28;

} // namespace

LinkMatrix::LinkMatrix(const Theme& theme)
    : theme_(theme), measure_(makeButton({}, "measureLinks", "link")), table_(new QTableWidget),
      note_(makeParagraph({}, "muted")), task_(this) {
    table_->setObjectName("linkMatrix");
    table_->setAccessibleName(tr("Speeds from the host of each row to the host of each column"));
    table_->setEditTriggers(QAbstractItemView::NoEditTriggers);
    table_->setSelectionMode(QAbstractItemView::SingleSelection);
    table_->setTabKeyNavigation(false);
    table_->setShowGrid(false);
    table_->setCornerButtonEnabled(false);
    table_->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    table_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    table_->horizontalHeader()->setMinimumSectionSize(96);
    table_->horizontalHeader()->setDefaultAlignment(Qt::AlignRight | Qt::AlignVCenter);
    table_->horizontalHeader()->setFixedHeight(linkRowHeight);
    table_->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    table_->verticalHeader()->setDefaultSectionSize(linkRowHeight);
    table_->verticalHeader()->setMaximumWidth(160);
    note_->setObjectName("linkNote");
    QVBoxLayout* layout = makeCard(this);
    layout->setContentsMargins(16, 12, 16, 12);
    layout->addLayout(makeRow({makeLabel(tr("Link speeds"), "heading")}, {measure_}));
    layout->addWidget(table_);
    layout->addWidget(note_);
    layout->addStretch();
    connect(measure_, &QPushButton::clicked, this, [this] { task_.isRunning() ? stop() : measure(); });
    connect(&theme, &Theme::changed, this, &LinkMatrix::refresh);
}

void LinkMatrix::display(const QList<HostCard*>& cards) {
    cards_ = cards;
    refresh();
}

void LinkMatrix::takeLinks(const QJsonArray& links) {
    QMap<QString, QString> keys;
    for (const HostCard* card : std::as_const(cards_)) {
        if (card->host().isUsed()) {
            keys[card->host().reach.name] = card->host().key;
        }
    }
    for (const QJsonValue link : links) {
        if (link["bytes_per_second"].isDouble()) {
            links_[{keys.value(link["from"].toString()), keys.value(link["to"].toString())}] = {
                link["bytes_per_second"].toDouble()};
        }
    }
    refresh();
}

void LinkMatrix::hold(bool held) {
    if (std::exchange(held_, held) != held) {
        stop();
    }
}

void LinkMatrix::stop() {
    task_.abandon();
    refresh();
}

/// Those of the run come first, where there are too many.
QList<const HostCard*> LinkMatrix::measurable() const {
    QList<const HostCard*> online(cards_.begin(), cards_.end());
    online.removeIf([](const HostCard* card) { return card->probe().status().state != HostStatus::State::Online; });
    std::ranges::stable_partition(online, [](const HostCard* card) { return card->host().isUsed(); });
    return online.mid(0, mostMeasuredHosts);
}

void LinkMatrix::measure() {
    QList<std::pair<RosterHost, Ask>> hosts;
    for (const HostCard* card : measurable()) {
        hosts.append({card->host(), card->probe().knownAnswers()});
    }
    links_.clear();
    const auto work = [this, hosts](DetachedTask::Line& line) {
        std::vector<LinkEnd> ends;
        ends.reserve(static_cast<size_t>(hosts.size()));
        for (const auto& [host, ask] : hosts) {
            QJsonObject entry = host.reach.entry();
            entry.insert("address", host.address.isEmpty() ? QJsonValue() : host.address);
            ends.push_back({entry, {line.cancelled, host.reach.sshConfig, ask}});
        }
        measureLinkSpeeds(ends, [&](const LinkSpeed& speed) {
            line.post([this, speed, pair = std::pair(hosts[speed.from].first.key, hosts[speed.to].first.key)] {
                links_[pair] = {speed.bytesPerSecond, speed.bytesPerSecond ? QString() : wording(speed.failure)};
                refresh();
            });
        });
    };
    task_.start(work, [this](const std::optional<Message>& failure) {
        refresh();
        if (failure) {
            note_->setText(wording(*failure));
        }
    });
    refresh();
}

void LinkMatrix::refresh() {
    const QList<const HostCard*> online = measurable();
    QSet<QString> measured;
    for (const auto& [from, to] : links_.keys()) {
        measured << from << to;
    }
    QList<const HostCard*> shown(cards_.begin(), cards_.end());
    shown.removeIf(
        [&](const HostCard* card) { return !online.contains(card) && !measured.contains(card->host().key); });
    const QString lacking = online.size() < 2 ? tr("It takes two hosts that are online to measure a link.") : QString();
    measure_->setText(task_.isRunning() ? tr("Stop measuring") : tr("Measure"));
    setBlocked(measure_,
               task_.isRunning() ? QString() : (held_ ? tr("The hosts are busy with the run file.") : lacking));
    setTone(note_, {});
    note_->setText(shown.size() < 2    ? lacking
                   : task_.isRunning() ? tr("Measuring one pair at a time…")
                   : links_.isEmpty()  ? tr("Measuring fills each link for a quarter of a second.")
                                       : tr("From the host of each row to the host of each column."));
    table_->setVisible(shown.size() > 1);
    refreshTable(shown);
}

void LinkMatrix::refreshTable(const QList<const HostCard*>& shown) {
    const auto count = static_cast<int>(shown.size());
    QStringList names;
    std::ranges::for_each(shown, [&](const HostCard* card) { names << card->host().reach.name.simplified(); });
    table_->setRowCount(count);
    table_->setColumnCount(count);
    table_->setVerticalHeaderLabels(names);
    table_->setHorizontalHeaderLabels(names);
    table_->setMaximumWidth((count + 1) * 128);
    table_->setFixedHeight((count + 1) * linkRowHeight + table_->horizontalScrollBar()->sizeHint().height());
    for (int from = 0; from < count; ++from) {
        for (int to = 0; to < count; ++to) {
            const Link link = links_.value({shown[from]->host().key, shown[to]->host().key});
            const double megabits = link.bytesPerSecond.value_or(0) * 8e-6;
            auto* item = new QTableWidgetItem(from == to                ? QString()
                                              : !link.failure.isEmpty() ? tr("no link")
                                              : !link.bytesPerSecond    ? countText({})
                                              : megabits < 999.5        ? tr("%1 Mbit/s").arg(valueText(megabits))
                                                                 : tr("%1 Gbit/s").arg(valueText(megabits / 1000)));
            item->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
            if (!link.failure.isEmpty()) {
                item->setForeground(theme_.colour("danger"));
                item->setToolTip(plainTip(link.failure));
                note_->setText(tr("From %1 to %2: %3").arg(names[from], names[to], link.failure));
                setTone(note_, "danger");
            }
            table_->setItem(from, to, item);
        }
    }
}

} // namespace paceline
