"""PAGI guy learns to walk to the apple and not to the poison. Needs `pip install gymnasium`.

Each episode drops an apple on one side of him and poison on the other. He looks once and picks a
side, and keeps the mean reward of each choice for each sight.
"""

import gymnasium
import numpy as np

FOOD = 0  # the channel of his vision that shows it
WALKING_SPEED = 8.0


def walk(env, observation, direction):
    """Walk one way until the episode ends, and return the endorphins."""
    total, over = 0.0, False
    while not over:
        action = np.zeros(6, np.float32)
        action[0] = np.clip(direction * WALKING_SPEED - observation["velocity"][0], -1, 1)
        observation, reward, terminated, truncated, _ = env.step(action)
        total, over = total + reward, terminated or truncated
    return total


def main():
    rewards = {(seen, way): [] for seen in ("left", "right") for way in ("left", "right")}

    def worth(seen, way):
        return np.mean(rewards[seen, way]) if rewards[seen, way] else np.inf  # try each once

    options = {"drop": ["apple", "poison"], "sensors": ["velocity", "peripheral"]}
    with gymnasium.make("collectors.gym:PagiWorld-v0", **options) as env:
        for episode in range(12):
            observation, _ = env.reset(seed=episode)
            left_half, _ = np.hsplit(observation["peripheral"][FOOD], 2)
            seen = "left" if left_half.any() else "right"
            way = "left" if worth(seen, "left") > worth(seen, "right") else "right"
            reward = walk(env, observation, -1 if way == "left" else 1)
            rewards[seen, way].append(reward)
            print(f"{episode + 1:2}: apple on the {seen:5}, walked {way:5}, reward {reward:+.0f}")


if __name__ == "__main__":
    main()
