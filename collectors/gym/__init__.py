"""PAGI guy as a Gymnasium environment: `gymnasium.make("collectors.gym:PagiWorld-v0")`."""

try:
    import gymnasium
except ModuleNotFoundError as error:
    error.add_note("collectors.gym needs Gymnasium: pip install gymnasium")
    raise

from collectors.gym.environment import PagiWorldEnv

__all__ = ["PagiWorldEnv"]

gymnasium.register("PagiWorld-v0", "collectors.gym:PagiWorldEnv", max_episode_steps=700)
