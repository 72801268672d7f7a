// What simulator.py calls: games of master against itself, and the gradient of its error on them.
#include "game.hpp"

// Fills `levels` and `targets` with `count` positions. Returns the number of games played.
extern "C" int self_play(int players, const Row* rows, int seed, int count, uint8_t* levels,
                         float* targets) {
    Judge judge(rows);
    std::mt19937 random(seed);
    int games = 0;
    for (int filled = 0; filled < count; games++) {
        Game game(players, {&judge, &judge, &judge, &judge}, random, true);
        game.play();
        game.review([&](const Position& at, float target) {
            if (filled == count) return;
            write_features(at, levels + filled * feature_count(players));
            targets[filled++] = target;
        });
    }
    return games;
}

// The mean score of `ours` among copies of `theirs`, over deals played from every seat.
extern "C" float duel(int players, const Row* ours, const Row* theirs, int deals) {
    Judge us(ours), them(theirs);
    float sum = 0;
    for (int deal = 0; deal < deals; deal++)
        for (int seat = 0; seat < players; seat++) {
            Game::Judges judges{&them, &them, &them, &them};
            judges[seat] = &us;
            std::mt19937 random(deal);
            Game game(players, judges, random, false);
            game.play();
            sum += game.score_of(seat);
        }
    return sum / (deals * players);
}

// Adds the gradient of the log loss to `gradient`, and returns the sum of squared errors.
extern "C" float add_gradient(int players, const Units<float>* rows, int count, const uint8_t* levels,
                              const float* targets, Units<float>* gradient) {
    const int features = feature_count(players);
    float squared_errors = 0;
    for (int index = 0; index < count; index++, levels += features) {
        Units<float> hidden{}, slope;
        for (int feature = 0; feature < features; feature++)
            hidden += rows[feature * LEVELS + levels[feature]];
        float error = 1 / (1 + std::exp(-hidden.output())) - targets[index];
        squared_errors += error * error;
        for (int chunk = 0; chunk < hidden.CHUNKS; chunk++)
            slope.chunks[chunk] = hidden.chunks[chunk] > 0 ? (chunk < hidden.CHUNKS / 2 ? error : -error) : 0.f;
        for (int feature = 0; feature < features; feature++)
            gradient[feature * LEVELS + levels[feature]] += slope;
    }
    return squared_errors;
}

// The value reached from a turn's start by taking the best sure effect while one gains.
extern "C" float best_sure_value(const Row* rows, const CivGame* game) {
    Position at(*game);
    Judge judge(rows);
    judge.look_at(at);
    return extend<false>(judge, first_plays(judge, at), 1, 0).value;
}
