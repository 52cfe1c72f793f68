from pca_workbench.cli import main

raise SystemExit(main())
