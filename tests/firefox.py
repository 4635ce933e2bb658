"""Headless Firefox. `firefox-esr` or `firefox`, and `geckodriver`, must be on the PATH."""

import shutil


def firefox():
    from selenium import webdriver

    binary = shutil.which("firefox-esr") or shutil.which("firefox")
    driver = shutil.which("geckodriver")
    assert binary and driver, "install firefox-esr and geckodriver"
    options = webdriver.FirefoxOptions()
    options.binary_location = binary
    options.add_argument("--headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(driver))
