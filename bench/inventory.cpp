// What the compiler is profiled on: enough templates to keep it busy.
#include <algorithm>
#include <map>
#include <string>
#include <vector>

std::vector<std::string> list_scarce(const std::vector<std::string> &stock)
{
    std::map<std::string, int> counts;
    for (const auto &item : stock)
        ++counts[item];
    std::vector<std::string> scarce;
    for (const auto &entry : counts)
        if (entry.second < 3)
            scarce.push_back(entry.first);
    std::sort(scarce.begin(), scarce.end());
    return scarce;
}
