from modelacc_gui.app import main

main()
