// Stops an installation that cannot build the package, with an error that says what to do instead.
import '../src/cli/check-node-version.js';

// npm builds a git URL by running `npm install` in a temporary clone. That run inherits `--global`, so the clone gets
// none of the packages that the build needs.
if (process.env._PACOTE_NO_PREPARE_ && process.env.npm_config_global === 'true') {
  console.error(
    'fractal-studio: npm cannot install a git URL globally. Run `npm pack GIT_URL`, then `npm install --global ./fractal-studio-VERSION.tgz`',
  );
  process.exit(1);
}
